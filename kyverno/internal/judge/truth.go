package judge

import "cmp"

// truth is yes, no, or a doubt with its reason.
type truth struct {
	holds bool
	doubt reason
}

var yes, no = truth{holds: true}, truth{}

func known(holds bool) truth { return truth{holds: holds} }

func maybe(why reason) truth { return truth{doubt: why} }

func (t truth) not() truth {
	if t.doubt != "" {
		return t
	}
	return known(!t.holds)
}

func (t truth) and(other truth) truth {
	if t == no || other == no {
		return no
	}
	if doubt := cmp.Or(t.doubt, other.doubt); doubt != "" {
		return maybe(doubt)
	}
	return yes
}

func (t truth) or(other truth) truth { return t.not().and(other.not()).not() }
