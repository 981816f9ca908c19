x-template: index.template.yaml
x-template-items: page.template.yaml
properties:
  pages:
    x-frontmatter-part: true
    x-sort-by: [-date, weight, title]
    x-jmespath-filter: "[?!draft]"
    items:
      required: [title]
      properties:
        title: { type: string }
        date: { type: string, anyOf: [{ format: date }, { format: date-time }] }
        weight: { type: integer }
        draft: { type: boolean }
        tags: { type: array, items: { type: string }, x-map-from: keywords }
  byTag:
    x-group-by: tags
