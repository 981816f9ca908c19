package template

import (
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// iteration is the position of an each block.
type iteration struct {
	index   int
	count   int
	key     string
	overMap bool
}

func (i iteration) getKey() value {
	if i.overMap {
		return value{data: frontmatter.NewString(i.key)}
	}
	return value{data: newInteger(i.index)}
}

func (e *evaluator) executeBlock(block *Block) error {
	for index := range block.Branches {
		branch := &block.Branches[index]
		if branch.Call == nil {
			return e.executeNodes(branch.Nodes)
		}
		taken, err := e.executeBranch(branch)
		if taken || err != nil {
			return err
		}
	}
	return nil
}

// executeBranch reports whether the branch's condition held.
func (e *evaluator) executeBranch(branch *Branch) (taken bool, err error) {
	call := branch.Call
	subject := e.evaluateExpression(call.Arguments[0])
	switch call.Helper {
	case helperEach:
		return e.executeEach(branch, subject)
	case helperWith:
		if subject.isEmpty() {
			return false, nil
		}
		return true, e.executeWith(branch, subject)
	case helperIf, helperUnless:
		isTrue := !subject.isEmpty() && (!subject.isZero() || e.evaluateOption(call, "includeZero").isTruthy())
		taken = isTrue == (call.Helper == helperIf)
	case helperIfEquals, helperUnlessEquals:
		isEqual := e.areEqual(subject, e.evaluateExpression(call.Arguments[1]))
		taken = isEqual == (call.Helper == helperIfEquals)
	}
	if !taken {
		return false, nil
	}
	return true, e.executeNodes(branch.Nodes)
}

func (e *evaluator) executeWith(branch *Branch, subject value) error {
	outerContexts := e.contexts
	outerParameters := e.parameters
	// As in Handlebars, "../" skips a block that does not change the context.
	if subject != e.getContext() {
		e.contexts = append(e.contexts, subject)
	}
	if len(branch.Parameters) > 0 {
		e.parameters = append(e.parameters, subject)
	}
	err := e.executeNodes(branch.Nodes)
	e.contexts = e.contexts[:len(outerContexts)]
	e.parameters = e.parameters[:len(outerParameters)]
	return err
}

func (e *evaluator) executeEach(branch *Branch, subject value) (taken bool, err error) {
	var properties []property
	current := iteration{overMap: subject.isMap()}
	if current.overMap {
		properties = e.listProperties(subject)
		current.count = len(properties)
	} else if subject.data.Is(frontmatter.List) {
		current.count = len(subject.data.Items)
	}
	for index := range current.count {
		current.index = index
		var item value
		if current.overMap {
			current.key = properties[index].key
			item = properties[index].value
		} else {
			item.data = subject.data.Items[index]
		}
		if err := e.executeIteration(branch, item, current); err != nil {
			return true, err
		}
	}
	return current.count > 0, nil
}

func (e *evaluator) executeIteration(branch *Branch, item value, current iteration) error {
	e.stepCount++
	if e.isOverLimit() {
		return e.newLimitError(branch.Call.Range)
	}
	outerParameterCount := len(e.parameters)
	if len(branch.Parameters) > 0 {
		e.parameters = append(e.parameters, item)
	}
	if len(branch.Parameters) > 1 {
		e.parameters = append(e.parameters, current.getKey())
	}
	e.contexts = append(e.contexts, item)
	e.iterations = append(e.iterations, current)
	err := e.executeNodes(branch.Nodes)
	e.iterations = e.iterations[:len(e.iterations)-1]
	e.contexts = e.contexts[:len(e.contexts)-1]
	e.parameters = e.parameters[:outerParameterCount]
	return err
}
