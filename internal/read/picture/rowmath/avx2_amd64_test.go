package rowmath

import "testing"

// This changes a variable of the package, so none of its tests is parallel.
func TestAProcessorWithoutAVX2GivesTheSameBytes(t *testing.T) {
	defer func(had bool) { hasAVX2 = had }(hasAVX2)
	hasAVX2 = false
	t.Run("subtract", TestSubtract)
	t.Run("blend", TestABlendIsTheRoundedMeanOfItsRows)
	t.Run("squeeze", TestASqueezedSampleIsTheRoundedMeanOfItsTaps)
	t.Run("checksum", TestAdlerIsTheStandardLibrarys)
	t.Run("colour", TestEachPlanesPartOfAColourIsRoundedOnce)
}
