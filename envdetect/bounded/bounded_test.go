package bounded

import "testing"

func TestAValueIsKeptUntilTheLimit(t *testing.T) {
	cache, computed := Cache[string, string]{Limit: 3}, ""
	for _, key := range []string{"a", "a", "", "", "bb", "a", "c", "c", "a"} {
		cache.Get(key, func() (string, int) {
			computed += key + ","
			return key, len(key)
		})
	}
	if want := "a,,,bb,c,a,"; computed != want {
		t.Errorf("computed %q, want %q", computed, want)
	}
}
