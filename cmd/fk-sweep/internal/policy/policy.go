// Package policy reads metabolism.json, the file in which workspace-metabolism
// grades a workspace, and says what it means for a path.
package policy

// Grades of an entry.
const (
	NeverTouch = "G1"
	Keep       = "G2"
	Approve    = "G3"
	Automatic  = "G4"
)

// Values of an entry's cleanup, from the most careful to the least.
const (
	CleanupNever   = "never"
	CleanupApprove = "approve"
	CleanupAuto    = "auto"
)

// FilesOnly is the scope that makes each file directly in a folder an item of its own.
const FilesOnly = "files_only"

// A Policy is the file's content. Its tag "unused" names keys that only workspace-metabolism acts on.
type Policy struct {
	Version    int        `json:"version" unused:"$schema description"`
	Defaults   Defaults   `json:"defaults"`
	NeverClean []Pattern  `json:"never_clean"`
	Entries    []*Entry   `json:"entries"`
	Governance Governance `json:"ai_governance,omitzero"`

	// Path and SHA256 are those of the file.
	Path   string `json:"-"`
	SHA256 string `json:"-"`
}

// Defaults hold for the whole workspace.
type Defaults struct {
	RecycleDays int     `json:"recycle_retention_days,omitempty" unused:"dupe_scan_dirs"`
	MaxItemMB   float64 `json:"max_item_mb,omitempty"`
	FreeGB      float64 `json:"disk_alert_free_gb,omitempty"`
	FreePercent float64 `json:"disk_alert_free_pct,omitempty"`
}

// An Entry grades the paths that its pattern names.
type Entry struct {
	Path          Pattern `json:"path" unused:"category remote_authoritative db_slim"`
	Grade         string  `json:"grade"`
	Cleanup       string  `json:"cleanup"`
	RetentionDays *int    `json:"retention_days,omitempty"`
	Scope         string  `json:"scope,omitempty"`
	Protected     bool    `json:"protected,omitempty"`
	Intent        string  `json:"intent,omitempty"`
	Note          string  `json:"note,omitempty"`
	Owner         string  `json:"owner,omitempty"`
	ReviewAfter   string  `json:"review_after,omitempty"`
	ResourceID    string  `json:"resource_id,omitempty"`
	SQLite        *SQLite `json:"sqlite,omitempty"`

	// Line is where the entry starts.
	Line int `json:"-"`
}

// SQLite says what a database must hold.
type SQLite struct {
	RequiredTables []string `json:"required_tables"`
}

// Governance says which actions an agent may take.
type Governance struct {
	Default        string          `json:"default,omitempty" unused:"tool_patterns"`
	ProtectedPaths []Pattern       `json:"protected_paths,omitempty"`
	Actions        map[string]Rule `json:"actions,omitempty"`
}

// A Rule governs one action.
type Rule struct {
	Allow            *bool `json:"allow,omitempty"`
	RequiresPreview  bool  `json:"requires_preview,omitempty"`
	RequiresApproval bool  `json:"requires_approval,omitempty"`
}

// FileNames are the names of a policy, in the order in which they are tried.
func FileNames() []string { return []string{"metabolism.json", ".wm.json"} }

// Actions are those that can be governed.
func Actions() []string { return []string{"read", "write", "execute", "delete", "network"} }

// Mode is the entry's cleanup. Where grade and cleanup disagree, the more careful holds.
func (e *Entry) Mode() string {
	switch {
	case e.Grade == NeverTouch || e.Grade == Keep || e.Cleanup == CleanupNever:
		return CleanupNever
	case e.Grade == Approve || e.Cleanup == CleanupApprove || e.Protected:
		return CleanupApprove
	}
	return CleanupAuto
}

// Days is how long an item must have been idle.
func (e *Entry) Days() int {
	if e.RetentionDays == nil {
		return 0
	}
	return *e.RetentionDays
}

// MoreCareful reports whether e keeps a path that other would give up.
func (e *Entry) MoreCareful(other *Entry) bool {
	if a, b := e.care(), other.care(); a != b {
		return a > b
	}
	return e.Days() > other.Days()
}

func (e *Entry) care() int {
	switch {
	case e.Grade == NeverTouch:
		return 3
	case e.Mode() == CleanupNever:
		return 2
	case e.Mode() == CleanupApprove:
		return 1
	}
	return 0
}

// MaxItemBytes is the size of the largest item that is swept.
func (p *Policy) MaxItemBytes() int64 {
	const usualMB = 2560
	if p.Defaults.MaxItemMB <= 0 {
		return usualMB << 20
	}
	return int64(min(p.Defaults.MaxItemMB, 1<<40) * (1 << 20))
}
