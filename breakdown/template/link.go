package template

// Loader returns the template that an include in from names. It must return the same
// pointer for the same file. A nil template with a nil error keeps the include as written.
type Loader func(from *Template, include Include) (*Template, error)

// Program is a template with its includes and partials resolved. It is immutable, and
// safe for concurrent use.
type Program struct {
	Templates []*Template // the root first, then each included template once
	// References has one entry for each top-level variable, in order of first use.
	References []Reference
	// UsesRootContext reports that the top-level this or @root is used as a whole, so
	// that any variable can affect the output.
	UsesRootContext bool
	// UsesFileContent reports that the program may print the content of an element of
	// input_files, and not only its path.
	UsesFileContent bool

	targets map[*Include]*Template
}

// Link loads every include and partial that root reaches, also in branches that an
// evaluation may skip. A nil load keeps them all as written. Any error is a
// [*frontmatter.Diagnostic] at the include, with the loader's error as its Cause.
func Link(root *Template, load Loader) (*Program, error) {
	program := &Program{}
	l := linker{program: program, load: load, states: map[*Template]*linkState{}}
	if _, err := l.linkTemplate(root, 0); err != nil {
		return nil, err
	}
	collectReferences(program)
	return program, nil
}

type linker struct {
	program *Program
	load    Loader
	states  map[*Template]*linkState
}

// linkState measures a template with its {include:PATH} files, without expanding them.
// Partials do not count, because only an evaluation shows how often each is used.
type linkState struct {
	size     int
	height   int // the longest chain of includes
	complete bool
}

func (l *linker) linkTemplate(t *Template, depth int) (*linkState, error) {
	if state := l.states[t]; state != nil {
		return state, nil
	}
	state := &linkState{size: len(t.Text)}
	l.states[t] = state
	l.program.Templates = append(l.program.Templates, t)
	if l.load != nil {
		if err := l.linkNodes(t, t.Nodes, depth); err != nil {
			return nil, err
		}
	}
	state.complete = true
	return state, nil
}

func (l *linker) linkNodes(from *Template, nodes []Node, depth int) error {
	for _, node := range nodes {
		switch node := node.(type) {
		case *Include:
			if err := l.linkInclude(from, node, depth); err != nil {
				return err
			}
		case *Partial:
			if _, err := l.loadTarget(from, &node.Include, depth); err != nil {
				return err
			}
		case *Block:
			for _, branch := range node.Branches {
				if err := l.linkNodes(from, branch.Nodes, depth); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (l *linker) linkInclude(from *Template, include *Include, depth int) error {
	target, err := l.loadTarget(from, include, depth)
	if err != nil || target == nil {
		return err
	}
	if !target.complete {
		return from.newError(include.Range, "cannot include %q: the includes form a cycle", include.Name)
	}
	state := l.states[from]
	state.size += target.size
	if state.size > MaxExpandedSize {
		return from.newError(include.Range, "cannot include %q: the expanded template is larger than the limit of %d MiB",
			include.Name, MaxExpandedSize>>20)
	}
	state.height = max(state.height, target.height+1)
	if state.height > MaxIncludeDepth {
		return from.newDepthError(include)
	}
	return nil
}

// loadTarget returns a nil state for an include that stays as written.
func (l *linker) loadTarget(from *Template, include *Include, depth int) (*linkState, error) {
	target, err := l.load(from, *include)
	if err != nil {
		return nil, from.wrapError(include.Range, err, "cannot include %q: %v", include.Name, err)
	}
	if target == nil {
		return nil, nil
	}
	// This also ends a cycle of symbolic links, in which every path is new.
	if depth == MaxIncludeDepth && l.states[target] == nil {
		return nil, from.newDepthError(include)
	}
	if l.program.targets == nil {
		l.program.targets = map[*Include]*Template{}
	}
	l.program.targets[include] = target
	return l.linkTemplate(target, depth+1)
}

func (t *Template) newDepthError(include *Include) error {
	return t.newError(include.Range, "cannot include %q: the includes form a cycle or exceed the depth limit of %d", include.Name, MaxIncludeDepth)
}
