// Package numfmt shows a number as Excel does under a format code. A code is
// parsed once for all its cells, which excelize does not offer.
package numfmt

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// A token is literal text, or a code such as 0, yyyy or [h].
type token struct{ literal, code string }

type section struct {
	tokens    []token
	condition string
	date      bool
}

// A Format is a parsed code.
type Format []section

// BuiltIn returns the code of a numbered format. Short dates, which depend on the reader's country, are ISO dates.
func BuiltIn(id int) string {
	const codes = "General|0|0.00|#,##0|#,##0.00|$#,##0;($#,##0)|$#,##0;($#,##0)|$#,##0.00;($#,##0.00)|$#,##0.00;($#,##0.00)|0%|0.00%|0.00E+00|" +
		"# ?/?|# ??/??|yyyy-mm-dd|d-mmm-yy|d-mmm|mmm-yy|h:mm AM/PM|h:mm:ss AM/PM|h:mm|h:mm:ss|yyyy-mm-dd h:mm"
	const later = "#,##0;(#,##0)|#,##0;(#,##0)|#,##0.00;(#,##0.00)|#,##0.00;(#,##0.00)|#,##0;(#,##0);-|$#,##0;$(#,##0);$-|" +
		"#,##0.00;(#,##0.00);-|$#,##0.00;$(#,##0.00);$-|mm:ss|[h]:mm:ss|mm:ss.0|##0.0E+0"
	switch {
	case id >= 0 && id <= 22:
		return strings.Split(codes, "|")[id]
	case id >= 37 && id <= 48:
		return strings.Split(later, "|")[id-37]
	case id == 32 || id == 33:
		return "h:mm:ss"
	case id >= 27 && id <= 36 || id >= 50 && id <= 58:
		return "yyyy-mm-dd"
	}
	return "General"
}

// Parse reads a format code.
func Parse(code string) Format {
	f := Format{{}}
	for code = code[:min(len(code), 1000)]; code != ""; {
		s := &f[len(f)-1]
		_, n := utf8.DecodeRuneInString(code)
		_, next := utf8.DecodeRuneInString(code[n:])
		starts := func(word string) bool { return len(code) >= len(word) && strings.EqualFold(code[:len(word)], word) }
		var t token
		switch c := code[0]; {
		case c == ';':
			f, code = append(f, section{}), code[1:]
			continue
		case c == '"':
			t.literal, _, _ = strings.Cut(code[1:], `"`)
			n = len(t.literal) + 2
		case c == '\\':
			t.literal, n = code[1:1+next], 1+next
		case c == '_' || c == '*':
			n += next
		case c == '[':
			inner, _, _ := strings.Cut(code[1:], "]")
			if n = len(inner) + 2; strings.HasPrefix(inner, "$") {
				t.literal, _, _ = strings.Cut(inner[1:], "-")
			} else if strings.ContainsAny(inner, "<>=") {
				s.condition = inner
			} else if inner = strings.ToLower(inner); inner != "" && strings.Trim(inner, "hms") == "" {
				t.code, s.date = "["+inner, true
			}
		case starts("General"):
			t.code, n = "@", 7
		case starts("AM/PM"):
			t.code, n = "AM", 5
		case starts("A/P"):
			t.code, n = "A", 3
		case starts("E+"), starts("E-"):
			t.code, n = "E", 2
		case strings.IndexByte("ymdhsYMDHS", c) >= 0:
			for n < len(code) && code[n]|0x20 == c|0x20 {
				n++
			}
			t.code, s.date = strings.ToLower(code[:n]), true
		case strings.IndexByte("0#?.,%/@", c) >= 0:
			t.code = code[:1]
		default:
			t.literal = code[:n]
		}
		s.tokens, code = append(s.tokens, t), code[min(n, len(code)):]
	}
	return f
}

// General shows a number with the 15 digits that Excel keeps.
func General(v float64) string {
	if a := math.Abs(v); a != 0 && (a >= 1e15 || a < 1e-9) {
		return strconv.FormatFloat(v, 'G', 15, 64)
	}
	text := strconv.FormatFloat(v, 'f', -1, 64)
	if len(text) > 15 {
		v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', 14, 64), 64)
		text = strconv.FormatFloat(v, 'f', -1, 64)
	}
	return text
}

func (s section) takes(v float64, otherwise bool) bool {
	limit, err := strconv.ParseFloat(strings.TrimLeft(s.condition, "<>="), 64)
	if err != nil {
		return otherwise
	}
	return strings.IndexByte(s.condition, "<=>"[cmp.Compare(v, limit)+1]) >= 0
}

// Show formats v. A format that shows nothing gives the plain number, so that no value is lost.
func (f Format) Show(v float64, from1904 bool) string {
	if len(f) == 0 || math.IsNaN(v) || math.IsInf(v, 0) {
		return General(v)
	}
	s, sign := f[0], ""
	if len(f) > 1 && !s.takes(v, v > 0 || v == 0 && len(f) == 2) {
		if s = f[1]; len(f) > 2 && !s.takes(v, v < 0) {
			s = f[2]
		}
	} else if v < 0 {
		sign = "-"
	}
	text := ""
	if !s.date {
		text = s.number(math.Abs(v))
	} else if math.Abs(v) < 2958466 {
		text = s.moment(math.Abs(v), from1904)
	}
	if text = strings.TrimSpace(text); text == "" {
		return General(v)
	}
	return sign + text
}

func (s section) has(code string) int {
	return slices.IndexFunc(s.tokens, func(t token) bool { return t.code == code })
}

func (t token) digit() bool { return t.code == "0" || t.code == "#" || t.code == "?" }

func (s section) number(v float64) string {
	if slash := s.has("/"); slash > 0 && s.tokens[slash-1].digit() {
		return s.fraction(v, slash)
	}
	tokens, exponent := s.tokens, ""
	e := s.has("E")
	if e >= 0 {
		tokens = tokens[:e]
	}
	whole, decimals, point, grouped := 0, 0, false, false
	for i, t := range tokens {
		switch {
		case t.digit() && point:
			decimals++
		case t.digit():
			whole++
		case t.code == ".":
			point = true
		case t.code == "%":
			v *= 100
		case t.code == "," && i+1 < len(tokens) && tokens[i+1].digit():
			grouped = true
		case t.code == "," && whole > 0:
			v /= 1000
		}
	}
	if e >= 0 {
		power := 0
		if step := float64(max(whole, 1)); v != 0 {
			power = int(math.Floor(math.Log10(v)/step) * step)
		}
		v, exponent = v/math.Pow10(power), fmt.Sprintf("E%+0*d", len(s.tokens)-e, power)
	}
	// The nudge rounds a half up, as Excel does, where binary would round it down.
	digits, fraction, _ := strings.Cut(strconv.FormatFloat(v*(1+3e-16), 'f', decimals, 64), ".")
	digits, fraction = strings.TrimLeft(digits, "0"), strings.TrimRight(fraction, "0")
	out, left, afterPoint := make([]byte, 0, 24), max(whole, len(digits)), false
	writeDownTo := func(place int, pad bool) {
		for ; left > place; left-- {
			if left <= len(digits) {
				out = append(out, digits[len(digits)-left])
			} else if pad {
				out = append(out, '0')
			} else {
				continue
			}
			if grouped && left > 1 && left%3 == 1 {
				out = append(out, ',')
			}
		}
	}
	for _, t := range tokens {
		switch {
		case t.digit() && !afterPoint:
			whole--
			writeDownTo(whole, t.code == "0")
		case t.digit() && fraction != "":
			out, fraction = append(out, fraction[0]), fraction[1:]
		case t.code == "@":
			out = append(out, General(v)...)
		case t.code == ".":
			writeDownTo(0, false)
			out, afterPoint = append(out, '.'), true
		case t.code == "0" || t.code == "%" || t.code == "/":
			out = append(out, t.code...)
		default:
			out = append(out, t.literal...)
		}
	}
	return string(out) + exponent
}

func (s section) fraction(v float64, slash int) string {
	whole, fixed, limit := 0.0, "", 1.0
	if slices.ContainsFunc(s.tokens[:slash], func(t token) bool { return t.literal == " " }) {
		whole, v = math.Modf(v)
	}
	for _, t := range s.tokens[slash+1:] {
		if fixed += t.literal + t.code; t.digit() {
			limit = min(limit*10, 1e4)
		}
	}
	best, err := strconv.ParseFloat(strings.TrimSpace(fixed), 64)
	if err != nil || !(best >= 1) {
		miss := func(d float64) float64 { return math.Abs(v - math.Round(v*d)/d) }
		best = 1
		for d := 2.0; d < limit; d++ {
			if miss(d) < miss(best)-1e-12 {
				best = d
			}
		}
	}
	top := math.Round(v * best)
	if top == 0 || top == best {
		return General(whole + top/best)
	}
	return strings.TrimPrefix(fmt.Sprintf("%.0f %.0f/%.0f", whole, top, best), "0 ")
}

func (s section) moment(v float64, from1904 bool) string {
	ms := int64(math.Round(v * 86400e3))
	if s.has("0") < 0 {
		ms = (ms + 500) / 1000 * 1000
	}
	epoch := int64(-25569)
	if from1904 {
		epoch += 1462
	} else if v < 61 { // Excel takes 1900 for a leap year
		epoch++
	}
	at := time.UnixMilli(ms + epoch*86400e3).UTC()
	var out []byte
	number := func(n int64, width int) {
		if width > 1 && n < 10 {
			out = append(out, '0')
		}
		out = strconv.AppendInt(out, n, 10)
	}
	previous, fraction := byte(0), ms%1000
	for i, t := range s.tokens {
		if t.code == "" {
			out = append(out, t.literal...)
			continue
		}
		code := strings.TrimPrefix(t.code, "[")
		switch c, n := code[0], len(code); {
		case code != t.code:
			number(ms/[]int64{3600e3, 60e3, 1e3}[strings.IndexByte("hms", c)], n)
		case c == 'm' && n <= 2 && (previous == 'h' || i+2 < len(s.tokens) && strings.HasPrefix(s.tokens[i+2].code, "s")):
			number(int64(at.Minute()), n)
		case c == 'm':
			out = at.AppendFormat(out, []string{"1", "01", "Jan", "January"}[min(n, 4)-1])
		case c == 'd':
			out = at.AppendFormat(out, []string{"2", "02", "Mon", "Monday"}[min(n, 4)-1])
		case c == 'y':
			out = at.AppendFormat(out, []string{"06", "06", "2006"}[min(n, 3)-1])
		case c == 'h' && max(s.has("AM"), s.has("A")) >= 0:
			number(int64(at.Hour()+11)%12+1, n)
		case c == 'h':
			number(int64(at.Hour()), n)
		case c == 's':
			number(int64(at.Second()), n)
		case c == 'A':
			out = append(out, at.Format("PM")[:n]...)
		case c == '0':
			out, fraction = append(out, byte('0'+fraction/100)), fraction%100*10
		default:
			out = append(out, code...)
		}
		if code[0] >= 'a' {
			previous = code[0]
		}
	}
	return string(out)
}
