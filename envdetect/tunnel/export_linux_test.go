package tunnel

var OwnersInTable = ownersInTable
