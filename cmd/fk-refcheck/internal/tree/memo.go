package tree

import "sync"

// A Memo works out each key's value once, however many goroutines ask.
type Memo[V any] struct{ values sync.Map }

// Get returns the key's value, calling compute if nobody has yet.
func (m *Memo[V]) Get(key string, compute func() V) V {
	once, ok := m.values.Load(key)
	if !ok {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)()
}
