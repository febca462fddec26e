package evidence

// Losses is what evidence lacks that another try may bring. What a site answered, such as a 404, is no loss.
type Losses struct {
	// Searches gave no results because they failed.
	Searches []Search
	// Pages and Images were lost to passing trouble. A snippet may stand in for such a page.
	Pages  []Page
	Images []Image
}

// Losses returns what the evidence lacks that another try may bring.
func (e *Evidence) Losses() Losses {
	losses := Losses{Searches: e.FailedSearches()}
	for _, page := range e.Pages {
		if page.Transient {
			losses.Pages = append(losses.Pages, page)
		}
	}
	for _, image := range e.Images {
		if image.Transient {
			losses.Images = append(losses.Images, image)
		}
	}
	return losses
}

// Degraded reports whether the evidence has any [Losses].
func (e *Evidence) Degraded() bool {
	losses := e.Losses()
	return len(losses.Searches)+len(losses.Pages)+len(losses.Images) > 0
}
