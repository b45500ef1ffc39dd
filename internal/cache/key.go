package cache

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"io"
	"os"
	"sync"

	"podtailor.dev/podtailor/internal/version"
)

// Key is a digest of all that some work is given.
type Key struct{ digest hash.Hash }

// NewKey starts the key for one kind of work.
func NewKey(kind string) *Key { return (&Key{sha256.New()}).Add(kind) }

// Add takes in texts, each with its length, and returns the key.
func (k *Key) Add(texts ...string) *Key {
	for _, text := range texts {
		k.AddBytes([]byte(text))
	}
	return k
}

// AddBytes takes in data with its length.
func (k *Key) AddBytes(data []byte) {
	k.digest.Write(binary.AppendUvarint(nil, uint64(len(data))))
	k.digest.Write(data)
}

// AddValue takes in a value that a Store could hold. Any other makes the key unique.
func (k *Key) AddValue(value any) *Key {
	if err := sorted.NewEncoder(k.digest).Encode(value); err != nil {
		k.Add(rand.Text())
	}
	return k
}

// Sum is the digest so far, for use in other keys.
func (k *Key) Sum() string { return string(k.digest.Sum(nil)) }

// Write implements io.Writer, for text that shows its own end.
func (k *Key) Write(data []byte) (int, error) { return k.digest.Write(data) }

// self identifies the running program, or is empty if that cannot be done.
var self = sync.OnceValue(func() string {
	path, err := os.Executable()
	if id := ProgramID(path); err == nil && id != "" {
		return version.String() + id
	}
	return ""
})

// ProgramID tells the builds of a Go program apart, or is empty if it cannot be
// read. The linker puts a digest of the whole build near the start of the file.
func ProgramID(path string) string {
	const start = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	digest := sha256.New()
	info, err := file.Stat()
	if _, errRead := io.Copy(digest, io.LimitReader(file, start)); err != nil || errRead != nil {
		return ""
	}
	return fmt.Sprintf("%d %x", info.Size(), digest.Sum(nil))
}
