package yamledit

import "strings"

const (
	// maxPasses is far more than nesting and aliases call for. How many edits
	// there are hardly counts.
	maxPasses = 200
	// maxStalls bounds the passes that take steps and leave as many to do.
	maxStalls = 4
)

// become returns the document's text, changed to hold want.
func (d document) become(have, want any, remarks []Edit) (string, error) {
	if equal(have, want) {
		return d.text, nil
	}
	changed, err := d.reach(have, want)
	if err != nil || changed.hasTwinKeys() {
		return "", errUnsupported
	}
	if len(remarks) > 0 && !d.isJSON {
		if changed, err = changed.commented(remarks, want); err != nil || !changed.holds(want) {
			return "", errUnsupported
		}
	}
	if d.text != "" && !strings.HasSuffix(d.text, "\n") {
		return changed.unended(want), nil
	}
	return changed.text, nil
}

// unended drops a last line break that an edit has left, unless a value needs it.
func (d document) unended(want any) string {
	bare := d
	if bare.text = strings.TrimSuffix(d.text, d.eol); bare.text == d.text || bare.holds(want) {
		return bare.text
	}
	return d.text
}

func (d document) holds(want any) bool {
	have, err := d.decode()
	return err == nil && equal(have, want)
}

// reach splices until the text decodes to want. Each pass plans afresh.
func (d document) reach(have, want any) (document, error) {
	var layout style
	steps := plan(nil, nil, have, want)
	for passes, stalls := 0, 0; len(steps) > 0; passes++ {
		root, err := parse(d.text, d.isJSON)
		if err != nil || passes > maxPasses || stalls > maxStalls {
			return d, errUnsupported
		}
		layout.learn(d.text, root)
		// What a step leaves undone is white space that a block scalar has taken in or lost.
		layout.quoteLines = stalls > 1
		var direct bool
		if d, direct, err = newPass(d, layout, root).advance(steps, want); err != nil {
			return d, err
		}
		if have, err = d.decode(); err != nil {
			return d, err
		}
		left := plan(nil, nil, have, want)
		if direct && len(left) >= len(steps) {
			stalls++
		}
		steps = left
	}
	return d, nil
}

// advance takes the steps that have a place of their own, and reports that as
// direct. With none, it deals with the aliases that stand in the way of the others.
func (p *pass) advance(steps []step, want any) (d document, direct bool, err error) {
	var shared []obstacle
	for _, s := range steps {
		if o, blocked := obstacleTo(s, p.root); blocked {
			shared = append(shared, o)
		} else if direct = true; !p.take(s) {
			return p.document, direct, errUnsupported
		}
	}
	if !direct {
		if d, ok := p.changeForAll(shared, want); ok {
			return d, false, nil
		}
		p.unshare(shared)
	}
	d, err = p.finish()
	return d, direct, err
}
