package main

import (
	"cmp"

	"example.com/refleet/tasks/evidence"
)

// noteLosses tells whoever waited for degraded evidence what it lacks, and how to get it.
func (c *console) noteLosses(doc *evidence.Evidence, saved bool) {
	what := "This evidence"
	if saved {
		what = "This is saved evidence, and it"
	}
	lost := doc.Losses()
	if failed := lost.Searches; len(failed) > 0 {
		payer := doc.ID
		if doc.Extends != "" { // A follow-up never sends an inherited search again.
			payer = cmp.Or(failed[0].ReusedFrom, payer)
		}
		c.say(`%s has %d failed of %d searches (%s: %s). "enqueue retry %s" pays for only those again.`,
			what, len(failed), len(doc.Searches), failed[0].ID, evidence.OrZero(failed[0].ErrorCode), payer)
	}
	const lostReads = `%s lost %d of %d %s to passing trouble (%s: %s). "enqueue retry %s" reads them again, and reuses the completed searches.`
	if pages := lost.Pages; len(pages) > 0 {
		c.say(lostReads, what, len(pages), len(doc.Pages), "pages", pages[0].ID, evidence.OrZero(pages[0].Reason), doc.ID)
	}
	if images := lost.Images; len(images) > 0 {
		c.say(lostReads, what, len(images), len(doc.Images), "pictures", images[0].ID, evidence.OrZero(images[0].Reason), doc.ID)
	}
}
