package report

import (
	"fmt"
	"net/http"
	"slices"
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

// wait words what a job waits for.
func (l language) wait(wait evidence.Wait) string {
	if l == chinese && wait.Reason == evidence.WaitNoWorker {
		return "正在等待处理 " + wait.Queue + " 队列的 worker"
	}
	return l.pick("Waiting for ", "正在等待：") + wait.String()
}

// advice is an operator's next step with a job that stopped.
func (l language) advice(code evidence.Code) string {
	switch code {
	case evidence.CodeReconciliationRequired:
		return l.pick("Compare it with the provider's records. A retry pays again for only what is missing.",
			"请与搜索服务商的记录核对。重试只为缺少结果的搜索再次付费。")
	case evidence.CodeCancelled:
		return l.pick("Resuming pays only for searches that were never sent.", "继续执行只为尚未发出的搜索付费。")
	case evidence.CodeConfig:
		return l.pick("Mend the workers' settings, then resume.", "请先修正 worker 的配置，再继续执行。")
	case evidence.CodeHost, evidence.CodeCheckpointRequired, evidence.CodeCheckpointConflict:
		return l.pick("Resume once Redis and the store are in order. Nothing is paid for twice.", "Redis 和存储恢复正常后即可继续执行，不会重复付费。")
	case evidence.CodeInternal:
		return l.pick("This is a fault of Refleet. Resuming pays for nothing twice.", "这是 Refleet 自身的故障。继续执行不会重复付费。")
	default:
		return l.pick("Resume once the key, the limit or the provider is in order.", "密钥、额度或搜索服务恢复正常后即可继续执行。")
	}
}
