package template

import "github.com/climpt-go/climpt/frontmatter2schema/frontmatter"

// jsonEncoder writes a value as JSON.stringify does. [frontmatter.Value.AppendJSON] has
// a fixed indent and no step limit, and partial options can nest a value exponentially.
type jsonEncoder struct {
	evaluator *evaluator
	indent    string
	buffer    []byte
}

func (e *evaluator) formatJSON(v value, indent string) string {
	encoder := jsonEncoder{evaluator: e, indent: indent}
	encoder.encodeValue(v, 0)
	return string(encoder.buffer)
}

func (j *jsonEncoder) encodeValue(v value, depth int) {
	j.evaluator.stepCount++
	switch {
	case j.evaluator.isOverLimit():
	case v.isMap():
		j.encodeMap(v, depth)
	case v.data.Is(frontmatter.List):
		j.encodeList(v.data.Items, depth)
	default:
		j.encodeScalar(v.data)
	}
}

func (j *jsonEncoder) encodeScalar(data *frontmatter.Value) {
	start := len(j.buffer)
	j.buffer = data.AppendJSON(j.buffer, false)
	j.evaluator.chargeBytes(len(j.buffer) - start)
}

func (j *jsonEncoder) encodeList(items []*frontmatter.Value, depth int) {
	j.buffer = append(j.buffer, '[')
	for index, item := range items {
		j.startMember(index, depth+1)
		j.encodeValue(value{data: item}, depth+1)
	}
	j.endContainer(len(items), depth, ']')
}

func (j *jsonEncoder) encodeMap(object value, depth int) {
	j.buffer = append(j.buffer, '{')
	memberCount := 0
	for _, member := range j.evaluator.listProperties(object) {
		if member.value.isUndefined() {
			continue
		}
		j.startMember(memberCount, depth+1)
		memberCount++
		j.encodeScalar(frontmatter.NewString(member.key))
		j.buffer = append(j.buffer, ':')
		if j.indent != "" {
			j.buffer = append(j.buffer, ' ')
		}
		j.encodeValue(member.value, depth+1)
	}
	j.endContainer(memberCount, depth, '}')
}

func (j *jsonEncoder) startMember(index, depth int) {
	if index > 0 {
		j.buffer = append(j.buffer, ',')
	}
	j.startLine(depth)
}

func (j *jsonEncoder) endContainer(memberCount, depth int, closer byte) {
	if memberCount > 0 {
		j.startLine(depth)
	}
	j.buffer = append(j.buffer, closer)
}

func (j *jsonEncoder) startLine(depth int) {
	if j.indent == "" {
		return
	}
	j.evaluator.chargeBytes(depth * len(j.indent))
	j.buffer = append(j.buffer, '\n')
	for range depth {
		j.buffer = append(j.buffer, j.indent...)
	}
}
