package report

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	tags "golang.org/x/text/language"

	"example.com/refleet/tasks/evidence"
)

// language is that of a page's labels. A document's own wording is never translated.
type language evidence.Locale

const (
	english = language(evidence.English)
	chinese = language(evidence.Chinese)

	languageCookie = "refleet-language"
	day            = 24 * time.Hour
)

func (l language) known() bool { return l == english || l == chinese }

// Tag is the value of an HTML lang attribute.
func (l language) Tag() string { return l.pick("en", "zh-Hans") }

func (l language) pick(inEnglish, inChinese string) string {
	if l == chinese {
		return inChinese
	}
	return inEnglish
}

// phrase is one thing in English and in Chinese.
type phrase struct{ english, chinese string }

func (l language) say(p phrase) string { return l.pick(p.english, p.chinese) }

// join puts sentences one after another.
func (l language) join(sentences ...string) string {
	return strings.TrimSpace(strings.Join(sentences, l.pick(" ", "")))
}

// languageOf returns the reader's choice, or else the first of the two that the browser accepts, or else fallback.
func languageOf(r *http.Request, fallback language) language {
	wanted := []language{language(r.URL.Query().Get("lang"))}
	if cookie, err := r.Cookie(languageCookie); err == nil {
		wanted = append(wanted, language(cookie.Value))
	}
	accepted, _, _ := tags.ParseAcceptLanguage(r.Header.Get("Accept-Language"))
	for _, tag := range accepted {
		base, _ := tag.Base()
		wanted = append(wanted, language(base.String()))
	}
	if i := slices.IndexFunc(wanted, language.known); i >= 0 {
		return wanted[i]
	}
	return fallback
}

// rememberLanguage keeps a choice made with ?lang= for the pages that follow.
func rememberLanguage(w http.ResponseWriter, r *http.Request) {
	if chosen := language(r.URL.Query().Get("lang")); chosen.known() {
		http.SetCookie(w, &http.Cookie{
			Name: languageCookie, Value: string(chosen), Path: "/", MaxAge: int(365 * day / time.Second),
			HttpOnly: true, SameSite: http.SameSiteLaxMode,
		})
	}
}

func (l language) age(age time.Duration) string {
	switch {
	case age < time.Minute:
		return l.pick("just now", "刚刚")
	case age < time.Hour:
		return fmt.Sprintf(l.pick("%d min ago", "%d 分钟前"), age/time.Minute)
	case age < 2*day:
		return fmt.Sprintf(l.pick("%d h ago", "%d 小时前"), age/time.Hour)
	default:
		return fmt.Sprintf(l.pick("%d days ago", "%d 天前"), age/day)
	}
}

// period words a value of "since".
func (l language) period(since string) string {
	switch since {
	case "":
		return l.pick("Submitted at any time", "不限提交时间")
	case "1h":
		return l.pick("Submitted in the last hour", "最近 1 小时内提交")
	case "24h":
		return l.pick("Submitted in the last 24 hours", "最近 24 小时内提交")
	case "7d":
		return l.pick("Submitted in the last 7 days", "最近 7 天内提交")
	default:
		return l.pick("Submitted since ", "提交时间起点：") + since
	}
}
