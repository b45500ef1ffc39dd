package check

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/sets"

	"podtailor.dev/podtailor/internal/admit/kyverno"
	"podtailor.dev/podtailor/internal/cache"
	"podtailor.dev/podtailor/internal/rules"
)

// keeper holds in the cache what each app of one cluster comes to. That is found by
// the app's inputs, and by the answers to all that was asked of the rules while any
// app was judged, since the engines share what they read. A nil keeper holds nothing.
type keeper struct {
	cluster *Cluster
	parts   []*part
	store   *cache.Store
	// settings is a digest of all that bears on a verdict, but for the inputs.
	settings string
	log      questionLog
	// answers takes in those to the log's questions, and sums has its digest at each of the log's Ends.
	answers *cache.Key
	sums    []string
}

// questionLog lists what runs have asked of one cluster's rules. A run that asks more
// adds to it, and what earlier runs have kept stays within reach.
type questionLog struct {
	Questions []rules.Question
	Ends      []int
}

// maxEnds is the length at which a log starts anew.
const maxEnds = 32

func (cl *Cluster) newKeeper(parts []*part) *keeper {
	if cl.asked == nil || cl.readsClock() {
		return nil
	}
	o := cl.checker.options
	key := cache.NewKey("cluster").Add(cl.Name, o.Inputs.KubeVersion, cache.ProgramID(kyverno.Program()), fmt.Sprint(o.Tests, cl.hasRules)).
		AddValue(o.ServerSide).AddValue(o.AssumePass).AddValue(cl.producers)
	cl.given.AddTo(key)
	k := &keeper{cluster: cl, parts: parts, store: o.Inputs.Fetch.Results, settings: key.Sum(), answers: cl.acrossApps()}
	if !k.store.Get(k.logKey(), &k.log) || len(k.log.Ends) >= maxEnds {
		k.log = questionLog{}
	}
	start := 0
	for _, end := range k.log.Ends {
		k.answer(k.log.Questions[start:end])
		start = end
	}
	return k
}

// acrossApps starts a key with what judging learns of other apps without asking the
// rules: which running workloads they replace, and which deploys each claim.
func (cl *Cluster) acrossApps() *cache.Key {
	key := cache.NewKey("answers")
	if len(cl.given.Usage) > 0 {
		deployed := cl.deploys()
		for _, u := range cl.given.Usage {
			key.AddValue(deployed[u.Owner.Unversioned()])
		}
	}
	for _, in := range cl.inputs {
		if in.object.GetKind() == "PersistentVolumeClaim" {
			key.Add(in.object.Ref().String(), in.app.Name, strconv.FormatBool(in.app.Incomplete()))
		}
	}
	return key
}

func (k *keeper) logKey() *cache.Key { return cache.NewKey("questions").Add(k.settings) }

func (k *keeper) answer(questions []rules.Question) {
	for _, q := range questions {
		k.cluster.Rules.AddAnswer(k.answers, q)
	}
	k.sums = append(k.sums, k.answers.Sum())
}

// name is a digest of a part, or empty if another run may render its app otherwise.
func (k *keeper) name(p *part) string {
	key := cache.NewKey("part").Add(k.settings, strconv.FormatBool(p.selected))
	if !p.app.AddTo(key) {
		return ""
	}
	for _, o := range p.objects {
		key.AddValue(o.Ref())
	}
	return key.Sum()
}

// restore fills in a part from the cache, if it can.
func (k *keeper) restore(p *part) bool {
	if k == nil {
		return false
	}
	name := k.name(p)
	for _, sum := range slices.Backward(k.sums) {
		if kept := (keptPart{}); name != "" && k.store.Get(cache.NewKey("judged").Add(name, sum), &kept) {
			kept.restore(k.cluster, p)
			return true
		}
	}
	return false
}

// Keep puts into the cache what was judged anew. It comes after Advise, and before
// anything else changes the result.
func (r *Run) Keep() {
	for _, cl := range r.clusters {
		if cl.keeper != nil {
			cl.keeper.keep()
		}
	}
}

func (k *keeper) keep() {
	parts := slices.DeleteFunc(slices.Clone(k.parts), func(p *part) bool { return p.restored || !p.lasts() })
	if len(parts) == 0 {
		return
	}
	known := sets.New(k.log.Questions...)
	if more := slices.DeleteFunc(k.cluster.asked.List(), known.Has); len(more) > 0 {
		k.log.Questions = append(k.log.Questions, more...)
		k.log.Ends = append(k.log.Ends, len(k.log.Questions))
		k.answer(more)
		k.store.Put(k.logKey(), k.log)
	}
	// A copy of the repository has the same keys, so no entry may tell where it lies.
	root := k.cluster.checker.options.Inputs.HiddenRoot()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range parts {
		group.Go(func() error {
			if name := k.name(p); name != "" {
				if kept, err := p.kept(k.cluster); err == nil {
					k.store.PutWithout(cache.NewKey("judged").Add(name, k.answers.Sum()), kept, root)
				}
			}
			return nil
		})
	}
	_ = group.Wait() // no function fails
}

// lasts reports whether a part would come to the same for as long as its key is the same.
func (p *part) lasts() bool {
	for i, j := range p.judged {
		if p.errs[i] != nil || slices.ContainsFunc(j.Pods, func(pod *Pod) bool {
			return pod.needsOtherApp || slices.ContainsFunc(pod.Result.Findings, mayBeChance)
		}) {
			return false
		}
	}
	return true
}
