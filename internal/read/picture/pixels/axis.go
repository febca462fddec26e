package pixels

// fullWeight is what the weights of an output sample add up to. So a 16-bit lane that sums weighted bytes never carries
// into the next, and a flat area keeps its exact value.
const fullWeight = 256

// axis says which source samples make up each output sample along one direction.
type axis struct {
	// taps is the number of weights for each output sample. Those that it does not need are 0.
	taps    int
	first   []int32
	weights []uint16
}

// newAxis maps a picture's side onto out samples, for a plane that has one sample for every step pixels. An output
// sample averages the area that it covers, but never less than one source sample's, which interpolates.
func newAxis(side, step, out int) axis {
	// In these units every edge is a whole number.
	sample, pitch := 2*int64(out)*int64(step), 2*int64(side)
	span, samples := max(pitch, sample), int64((side+step-1)/step)
	a := axis{taps: int((span+sample-1)/sample) + 1, first: make([]int32, out)}
	a.weights = make([]uint16, out*a.taps)
	for i := range int64(out) {
		centre := i*pitch + pitch/2
		from, to := max(centre-span/2, 0), min(centre+span/2, samples*sample)
		a.first[i] = int32(from / sample)
		// Rounding the running total, not each weight, keeps the sum exact.
		for tap, given := int64(0), int64(0); given < fullWeight; tap++ {
			covered := min((from/sample+tap+1)*sample, to) - from
			total := (covered*fullWeight + (to-from)/2) / (to - from)
			a.weights[i*int64(a.taps)+tap], given = uint16(total-given), total
		}
	}
	return a
}

func (a axis) at(i int) (first int, weights []uint16) {
	return int(a.first[i]), a.weights[i*a.taps:][:a.taps]
}
