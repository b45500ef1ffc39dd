// Package cache keeps the results of slow work on disk, from one run to the next.
//
// An entry is found by a digest of everything that the work was given and of the
// running program, so it can never be out of date. It is also encrypted with that
// digest: what was rendered may hold Secrets, and only who has the inputs can read
// it. A damaged or missing entry only costs the work.
package cache

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// The limits of a store. The entries that were used longest ago make room.
const (
	MaxSize    = 512 << 20
	MaxEntries = 20_000
)

// Store is a directory of entries. It is safe for concurrent use, also by several
// processes. A nil store holds nothing.
type Store struct {
	dir     string
	maxSize int64

	spoiled atomic.Bool
	memory  sync.Map

	mu sync.Mutex
	// room and slots are what may be written before the next trim.
	room, slots int64
}

// Open returns the store in a directory, which it makes when it first writes.
func Open(dir string) *Store { return &Store{dir: dir, maxSize: MaxSize} }

// Spoil notes that this run depends on something that no key holds, such as a
// server or the clock, so that its report as a whole must not be kept.
func (s *Store) Spoil() {
	if s != nil {
		s.spoiled.Store(true)
	}
}

// Get fills into from the entry for a key, and reports whether there is one.
func (s *Store) Get(key *Key, into any) bool {
	path, seal := s.entry(key)
	if seal == nil {
		return false
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = seal.Open(data[:0], nil, data, nil)
	}
	if err != nil || decoder.Unmarshal(data, into) != nil {
		return false
	}
	now := time.Now()
	_ = os.Chtimes(path, now, now) // This only orders trimming.
	return true
}

// Once returns what work gives and, unless that fails, the same to all who ask this process for the key
// again, as the two sides of --since do. They must not change it.
func Once[T any](s *Store, key *Key, work func() (T, error)) (T, error) {
	if s == nil {
		return work()
	}
	if known, ok := s.memory.Load(key.Sum()); ok {
		return known.(T), nil
	}
	value, err := work()
	if err == nil {
		s.memory.Store(key.Sum(), value)
	}
	return value, err
}

// Put writes the entry for a key, if it can.
func (s *Store) Put(key *Key, value any) { s.PutWithout(key, value, "") }

// PutWithout is Put, unless the value holds a text.
func (s *Store) PutWithout(key *Key, value any, text string) {
	path, seal := s.entry(key)
	if seal == nil {
		return
	}
	plain, err := encoder.Marshal(value)
	if err != nil || text != "" && bytes.Contains(plain, []byte(text)) || os.MkdirAll(s.dir, 0o700) != nil {
		return
	}
	data := seal.Seal(nil, nil, plain, nil)
	if !s.reserve(int64(len(data))) {
		return
	}
	// No other process sees a part of it, and what a killed one leaves is trimmed in time.
	file, err := os.CreateTemp(s.dir, "partial-")
	if err != nil {
		return
	}
	_, err = file.Write(data)
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), path) != nil {
		_ = os.Remove(file.Name())
	}
}

// entry returns where a key's entry lies and what seals it, or nothing.
func (s *Store) entry(key *Key) (string, cipher.AEAD) {
	if s == nil || self() == "" {
		return "", nil
	}
	sum := key.digest.Sum([]byte(self()))
	name, secret := sha256.Sum256(append([]byte("name"), sum...)), sha256.Sum256(append([]byte("seal"), sum...))
	block, _ := aes.NewCipher(secret[:]) // The length is right.
	seal, _ := cipher.NewGCMWithRandomNonce(block)
	return filepath.Join(s.dir, hex.EncodeToString(name[:16])), seal
}

// reserve makes room for one entry. It refuses one that would take much of the store.
func (s *Store) reserve(size int64) bool {
	if size > s.maxSize/4 {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if size > s.room || s.slots == 0 {
		s.trim()
	}
	s.room, s.slots = s.room-size, s.slots-1
	return true
}

// trim leaves a quarter of the store free.
func (s *Store) trim() {
	listed, _ := os.ReadDir(s.dir)
	var entries []fs.FileInfo
	for _, item := range listed {
		if info, err := item.Info(); err == nil {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	s.room, s.slots = s.maxSize, MaxEntries
	for _, info := range entries {
		if s.room-info.Size() < s.maxSize/4 || s.slots <= MaxEntries/4 {
			_ = os.Remove(filepath.Join(s.dir, info.Name()))
		} else {
			s.room, s.slots = s.room-info.Size(), s.slots-1
		}
	}
}
