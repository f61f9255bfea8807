// Package config reads the owner's recall.yaml. A project has no say in it, since it names a server and a command.
package config

import (
	"path/filepath"
	"time"

	"fieldkit/lib/settings"
)

// Config is the file's content.
type Config struct {
	Embeddings *Embeddings `yaml:"embeddings"`
	// Board is the command that prints the board's cards as JSON.
	Board []string `yaml:"board"`

	Path string `yaml:"-"`
}

// Embeddings names an OpenAI-compatible server.
type Embeddings struct {
	URL           string        `yaml:"url"`
	Model         string        `yaml:"model"`
	KeyVariable   string        `yaml:"key_variable"`
	MinSimilarity float64       `yaml:"min_similarity"`
	Timeout       time.Duration `yaml:"timeout"`
}

// Load reads the file, which need not exist.
func Load() (c Config, err error) {
	if dir := settings.ConfigDir(); dir != "" {
		c.Path = filepath.Join(dir, "recall.yaml")
		_, err = settings.Load(c.Path, 1, &c)
	}
	return c, err
}
