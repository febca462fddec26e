package mcpserver

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/refleet/tasks/evidence"
)

// Each result has a field "next" that tells the agent how to go on. No text from the web or the user enters it.

func afterFailure(toolName string, failure *evidence.Error) string {
	const sameAgain = "call research again with the same arguments; nothing is paid for twice."
	switch failure.Code {
	case evidence.CodeValidation:
		if toolName != "finalize" {
			return "Nothing was started or paid for. Mend the arguments and call again."
		}
		next := "Nothing was stored. Mend or drop every claim that failed, and send the whole judgement again; that is free."
		if slices.ContainsFunc(failure.Failures, func(f evidence.Failure) bool { return f.Nearest != "" }) {
			next += " Where nearest says what you meant, use it as the quote's text, and take the numbers from it."
		}
		return next + " page_text with find shows what a page really says."
	case evidence.CodeNotFound:
		return "Only items with the status ready have text, and only those with an image have a picture. job_status lists the items again, or says that the job has not finished."
	case evidence.CodeForbidden:
		return "Nothing was started or paid for. Your token works within one scope: leave scope out of the arguments."
	case evidence.CodeForgotten:
		return "This id's data was erased on request, and it never runs again. If the user wants it researched afresh, which is paid for, " +
			"call research with the whole request and plan.retry_of set to that id."
	case evidence.CodeReconciliationRequired:
		return "A search may have been billed without an answer, so it is not sent again under this id. If the user agrees to pay for it again, " +
			retryAdvice(cmp.Or(failure.JobID, "the job's id"))
	case evidence.CodeCancelled:
		return "Someone cancelled the job. If it is still wanted, " + sameAgain
	case evidence.CodeConfig:
		return `The server's settings need a person: "enqueue doctor" says what to mend. Meanwhile research with links and no plan.queries needs no search key.`
	case evidence.CodeHost, evidence.CodeCheckpointRequired, evidence.CodeCheckpointConflict, evidence.CodeInternal:
		return `The fault is the server's, and trying again pays for nothing twice. If it lasts, ask the user to run "enqueue doctor".`
	default:
		return "Searching is not possible just now; tell the user. Research with links and no plan.queries still works. Later, " + sameAgain
	}
}

func retryAdvice(id string) string {
	return fmt.Sprintf("call research with the same arguments and plan.retry_of set to %s: completed searches are reused.", id)
}

func afterJob(job *evidence.Job) string {
	switch {
	case job.Error != nil:
		return afterFailure("research", job.Error.For(job.ID))
	case job.Wait.Reason == evidence.WaitPaused:
		return fmt.Sprintf("The job needs %s; tell the user. It goes on when an operator resumes that, and job_status then gives the summary.", job.WaitingFor)
	case job.Wait.Reason == evidence.WaitNoWorker:
		return fmt.Sprintf("The job needs %s, and none is running; tell the user. It goes on when one starts, and job_status then gives the summary.", job.WaitingFor)
	default:
		return "The job goes on. Call job_status with this id to wait for the summary. Do not reword the request: that pays for its searches again."
	}
}

func afterEvidence(doc *evidence.Evidence) string {
	if doc.Status == evidence.StatusFinal {
		return "Tell the user the items, with their sources and each verdict's basis word for word, any identity.conflict, and the unknowns. " +
			"To change the judgement, finalize again with collected_id."
	}
	next := "Call finalize with this id as evidence_id: each fact passes as it stands. For more, call facts, or page_text with find; view_image compares pictures."
	if !slices.ContainsFunc(doc.Pages, func(page evidence.Page) bool { return page.Status == evidence.Read }) {
		next = "No page was read, so there is nothing to quote. Tell the user the unknowns, or go on."
	}
	next += " To add links or plan.queries, or to read more of the results for free, call research with plan.extends set to this id."
	lost := doc.Losses()
	if len(lost.Pages)+len(lost.Images) > 0 {
		next += fmt.Sprintf(" Passing trouble cost %d of the pages and %d of the pictures; plan.extends reads them again.", len(lost.Pages), len(lost.Images))
	}
	if slices.ContainsFunc(lost.Searches, func(search evidence.Search) bool { return doc.Extends == "" || search.ReusedFrom == "" }) {
		next += " A search failed, and is never sent again under this id. To pay for another try, " + retryAdvice(doc.ID)
	} else if len(lost.Searches) > 0 {
		next += " An earlier search failed, and no follow-up sends it again. To pay for another try, word it differently."
	}
	return next
}

func afterPhoto(measurement *evidence.Measurement) string {
	next := "If the product is not seen straight on and upright, set photo.view to angled in finalize."
	if evidence.OrZero(measurement).Status != evidence.Measured {
		next += " If it is, give finalize the tightest box around it as photo.box, scaled from shown_size to stored_size."
	}
	return next
}
