package dependency

import (
	"iter"
	"slices"

	"github.com/climpt-go/climpt/climpt/internal/cache"
)

// Set is the immutable dependencies of one computation. Its zero value is empty.
type Set struct{ chunks []chunk }

// chunk is the unit of parallel checks and of copying on an update.
type chunk struct {
	dependencies []Dependency
	// commonPrefix of the paths lets a check skip a chunk that no change concerns.
	commonPrefix string
}

const maxChunkLength = 256

func newSet(dependencies []Dependency) Set { return Set{chunks: appendChunks(nil, dependencies)} }

func appendChunks(chunks []chunk, dependencies []Dependency) []chunk {
	for members := range slices.Chunk(dependencies, maxChunkLength) {
		var finder prefixFinder
		for index := range members {
			finder.addPath(members[index].Path)
		}
		chunks = append(chunks, chunk{dependencies: members, commonPrefix: finder.prefix})
	}
	return chunks
}

// Iterate yields each dependency, which must not be modified.
func (s Set) Iterate() iter.Seq[*Dependency] {
	return func(yield func(*Dependency) bool) {
		for _, c := range s.chunks {
			for index := range c.dependencies {
				if !yield(&c.dependencies[index]) {
					return
				}
			}
		}
	}
}

// HasSameResults reports whether two sets are known to come from the same accesses of the same files.
func (s Set) HasSameResults(other Set) bool {
	return slices.EqualFunc(slices.Collect(s.Iterate()), slices.Collect(other.Iterate()), (*Dependency).hasSameResult)
}

// Encode appends the set, whose paths are on disk, to e.
func (s Set) Encode(e *cache.Encoder) {
	e.WriteInt(len(s.chunks))
	for _, c := range s.chunks {
		e.WriteInt(len(c.dependencies))
		for _, d := range c.dependencies {
			e.WriteString(d.Path)
			e.WriteInt(int(d.Kind))
			e.WriteString(d.walkSuffix)
			e.WriteFingerprint(d.fingerprint)
			e.WriteString(d.result)
		}
	}
}

// DecodeSet reads what [Set.Encode] wrote.
func DecodeSet(decoder *cache.Decoder) Set {
	var chunks []chunk
	for range decoder.ReadCount() {
		dependencies := make([]Dependency, decoder.ReadCount())
		for index := range dependencies {
			d := &dependencies[index]
			d.Path = decoder.ReadString()
			d.Kind = Kind(decoder.ReadInt())
			d.walkSuffix = decoder.ReadString()
			d.fingerprint = decoder.ReadFingerprint()
			d.result = decoder.ReadString()
		}
		chunks = appendChunks(chunks, dependencies)
	}
	return Set{chunks: chunks}
}
