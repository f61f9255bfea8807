package inspect

import (
	"fieldkit/cmd/fk-privacy/internal/detect"
	"fieldkit/lib/cli"
	"fieldkit/lib/record"
)

// A Pool is an inspector for each core, whose records come out in a fixed order.
type Pool struct {
	*record.Ordered
	inspectors []*Inspector
}

// NewPool starts a pool that hands its records to deliver.
func NewPool(run *cli.Run, engine *detect.Engine, options Options, deliver func(record.Record)) *Pool {
	p := &Pool{Ordered: record.NewOrdered(deliver)}
	for range record.Workers() {
		p.inspectors = append(p.inspectors, New(run, engine, options))
	}
	return p
}

// Go queues a job on the thing at place.
func (p *Pool) Go(place record.Place, job func(in *Inspector, emit func(record.Record))) {
	p.Ordered.Go(place, func(worker int, emit func(record.Record)) { job(p.inspectors[worker], emit) })
}

// Wait returns when all records are delivered, and ends the pool.
func (p *Pool) Wait() {
	p.Ordered.Wait()
	for _, in := range p.inspectors {
		in.Close()
	}
}
