package classifier

import "context"

// Recalls reports whether a request would be answered by a judgement that was kept.
func (c *Classifier) Recalls(request Request) bool {
	_, isRepeat := c.recall(c.newWalk(context.Background(), request))
	return isRepeat
}
