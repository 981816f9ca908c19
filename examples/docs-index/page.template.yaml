title: "{title}"
path: "{$path}"
