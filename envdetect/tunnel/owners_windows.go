package tunnel

import (
	"context"

	"prodgate/envdetect/view"
)

func owners(ctx context.Context, _ view.View, port uint16) ([]Process, error) {
	return ownersInTable(ctx, port)
}
