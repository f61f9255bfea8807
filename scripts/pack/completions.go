package main

import (
	"fmt"
	"slices"
	"strings"

	"fieldkit/lib/cli"
)

// A context is a row of verbs, with all the flags and the further verbs that may follow it.
type context struct {
	verbs []string
	flags []cli.ModelFlag
	next  []cli.Model
}

func contexts(m cli.Model, above context) []context {
	here := context{above.verbs, slices.Concat(above.flags, m.Flags), m.Verbs}
	all := []context{here}
	for _, verb := range m.Verbs {
		all = append(all, contexts(verb, context{verbs: append(slices.Clone(here.verbs), verb.Name), flags: here.flags})...)
	}
	return all
}

func (c context) key() string { return strings.Join(append([]string{""}, c.verbs...), "/") }

func quoted(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// findVerbs is the loop, the same in bash and zsh, that sets $at to the verbs typed so far.
func (t tool) findVerbs(words string) string {
	keys := []string{"-"}
	for _, c := range contexts(t.Model, context{})[1:] {
		keys = append(keys, c.key())
	}
	return fmt.Sprintf("\tlocal word at=\n\tfor word in %s; do\n\t\tcase $at/$word in %s) at=$at/$word ;; esac\n\tdone\n\tcase $at in\n", words, strings.Join(keys, "|"))
}

func (t tool) bash() []byte {
	function := "_" + strings.ReplaceAll(t.Name, "-", "_")
	script := function + "() {\n\tlocal cur=$2 flag=$3 flags verbs values\n\t[[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD-2]}\n" + t.findVerbs(`"${COMP_WORDS[@]:1:COMP_CWORD-1}"`)
	for _, c := range contexts(t.Model, context{}) {
		var flags, verbs []string
		choices := ""
		for _, f := range c.flags {
			if flags = append(flags, "--"+f.Name); len(f.Choices) > 0 {
				choices += fmt.Sprintf(" --%s) values=%s ;;", f.Name, quoted(strings.Join(f.Choices, " ")))
			}
		}
		for _, verb := range c.next {
			verbs = append(verbs, verb.Name)
		}
		script += fmt.Sprintf("\t%s)\n\t\tflags=%s verbs=%s\n\t\tcase $flag in%s esac ;;\n", quoted(c.key()), quoted(strings.Join(flags, " ")), quoted(strings.Join(verbs, " ")), choices)
	}
	return fmt.Appendf(nil, "%s\tesac\n\t[[ $cur == -* ]] && values=$flags\n\tCOMPREPLY=($(compgen -W \"${values:-$verbs}\" -- \"$cur\"))\n}\ncomplete -o default -F %s %s\n", script, function, t.Name)
}

func (t tool) zsh() []byte {
	script := "#compdef " + t.Name + "\n" + t.findVerbs(`"${(@)words[2,CURRENT-1]}"`)
	plain := strings.NewReplacer("[", `\[`, "]", `\]`, ":", `\:`)
	for _, c := range contexts(t.Model, context{}) {
		script += "\t" + quoted(c.key()) + ") _arguments"
		for _, f := range c.flags {
			spec := "--" + f.Name + "[" + plain.Replace(f.Help) + "]"
			if action := "_files"; f.Value != "" {
				if len(f.Choices) > 0 {
					action = "(" + strings.Join(f.Choices, " ") + ")"
				}
				spec = "*--" + f.Name + "=[" + plain.Replace(f.Help) + "]:value:" + action
			}
			script += " \\\n\t\t" + quoted(spec)
		}
		rest := "*:file:_files"
		if len(c.next) > 0 {
			rest = "*:verb:("
			for _, verb := range c.next {
				rest += verb.Name + " "
			}
			rest += ")"
		}
		script += " \\\n\t\t" + quoted(rest) + " ;;\n"
	}
	return []byte(script + "\tesac\n")
}

func (t tool) fish() []byte {
	var script string
	var add func(m cli.Model, when string)
	add = func(m cli.Model, when string) {
		line := func(condition, rest, help string) {
			if condition != "" {
				condition = " -n " + quoted(strings.TrimPrefix(condition, "; and "))
			}
			script += "complete -c " + t.Name + condition + rest + " -d " + quoted(help) + "\n"
		}
		for _, f := range m.Flags {
			switch {
			case len(f.Choices) > 0:
				line(when, " -l "+f.Name+" -x -a "+quoted(strings.Join(f.Choices, " ")), f.Help)
			case f.Value != "":
				line(when, " -l "+f.Name+" -r", f.Help)
			default:
				line(when, " -l "+f.Name, f.Help)
			}
		}
		none := when + "; and not __fish_seen_subcommand_from"
		for _, verb := range m.Verbs {
			none += " " + verb.Name
		}
		for _, verb := range m.Verbs {
			line(none, " -f -a "+verb.Name, verb.Help)
			add(verb, when+"; and __fish_seen_subcommand_from "+verb.Name)
		}
	}
	add(t.Model, "")
	return []byte(script)
}
