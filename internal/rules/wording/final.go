package wording

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// Ratio says how a candidate's height over width compares with the photo's.
func (w Words) Ratio(check evidence.RatioCheck) string {
	if check.Status == evidence.RatioUnknown {
		return fmt.Sprintf(w.pick("比例未核对（%s）", "Ratio not checked (%s)"), check.Reason)
	}
	format := w.pick("实测高宽比 %s，规格 %s，相差 %s%%", "Height over width is %s in the photo and %s as specified, %s%% apart")
	if check.FromBox {
		format = w.pick("智能体框选的高宽比 %s，规格 %s，相差 %s%%", "Height over width is %s in the agent's box and %s as specified, %s%% apart")
	}
	return fmt.Sprintf(format, decimal(*check.Measured), decimal(*check.Spec), percent(*check.RelativeError))
}

// Closest is the basis of the chosen candidate's verdict.
func (w Words) Closest(title string, check evidence.RatioCheck) string {
	return fmt.Sprintf(w.pick("选定为「%s」；%s", "Identified as “%s”. %s"), title, w.Ratio(check))
}

// ChosenMismatches is the conflict between the chosen candidate and the photo.
func (w Words) ChosenMismatches(title string, check evidence.RatioCheck) string {
	source := w.pick("实测", "measured")
	if check.FromBox {
		source = w.pick("智能体框选", "the agent's box")
	}
	return fmt.Sprintf(w.pick("所选型号「%s」与参考图比例不符（%s %s，规格 %s）",
		"The chosen model “%s” does not have the photo's proportions (%s %s, specified %s)"),
		title, source, decimal(*check.Measured), decimal(*check.Spec))
}

// OthersConsistent is the conflict with candidates that fit the photo and were not chosen.
func (w Words) OthersConsistent(titles []string) string {
	return w.pick("另有比例一致的候选：", "Other candidates have the photo's proportions: ") + strings.Join(titles, w.pick("、", ", "))
}

// RatioUnchecked is the unknown that a chosen candidate without a ratio check leaves.
func (w Words) RatioUnchecked(reason evidence.RatioReason) string {
	return fmt.Sprintf(w.pick("型号比例未核对（%s）", "The model's proportions were not checked (%s)"), reason)
}

// PhotoBoxGiven is the unknown that an agent's box leaves.
func (w Words) PhotoBoxGiven() string {
	return w.pick("参考图中产品的范围由智能体框选，并非实测", "The box around the product in the photo is the agent's word, not a measurement")
}

// PhotoAngled is the unknown that an angled view leaves.
func (w Words) PhotoAngled() string {
	return w.pick("据智能体判断，参考图并非正对拍摄，因此未用它核对比例", "The agent says that the photo is an angled view, so no proportions were compared with it")
}

// Similar is the basis of a similar product's verdict.
func (w Words) Similar(similar evidence.Similar) string {
	parts := []string{w.pick("不借用", "Nothing borrowed"), w.pick("原因：", "why: ") + similar.Why}
	if similar.Decision == evidence.Borrow {
		parts[0] = w.pick("借用：", "Borrowed: ") + similar.Borrowed
	}
	if similar.NotCopied != "" {
		parts = append(parts, w.pick("不照搬：", "not copied: ")+similar.NotCopied)
	}
	return strings.Join(parts, w.pick("；", "; "))
}

// Excluded is the basis of an excluded item's verdict.
func (w Words) Excluded(reason string) string { return w.pick("已排除：", "Excluded: ") + reason }

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// percent gives a ratio of four places with one decimal at most. It rounds whole numbers, so that a half goes up.
func percent(ratio float64) string { return decimal(math.Round(math.Round(ratio*1e4)/10) / 10) }
