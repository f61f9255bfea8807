package policy

import (
	"fieldkit/lib/cli"
	"fieldkit/lib/record"
	"fieldkit/lib/view"
)

// TypeRule is the record type of --list-rules.
const TypeRule = "rule"

type ruleRecord struct {
	Rule     string `json:"rule"`
	Name     string `json:"name"`
	Severity string `json:"severity"`
	On       bool   `json:"on"`
}

func (ruleRecord) RecordType() string { return TypeRule }

// List emits a record for each rule.
func (p *Policy) List(run *cli.Run) {
	for _, r := range p.Rules {
		run.Out.Emit(ruleRecord{r.ID, r.Name, r.Severity, p.On[r.ID]})
	}
	run.Conclude = func(s record.Summary) record.Record {
		s.Message = view.Count(len(p.Rules), "rule")
		return s
	}
}
