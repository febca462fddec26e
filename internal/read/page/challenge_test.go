package page_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/tasks/evidence"
)

const shareImage = `<meta property="og:image" content="/a.jpg">`

func TestWallsGiveNothingToQuote(t *testing.T) {
	t.Parallel()
	footer := "<footer>Help · Terms of use · Privacy · Cookies · Contact · Careers · Press · All rights reserved</footer>"
	for name, markup := range map[string]string{
		"by its script":           `<title>Hetki…</title><p>Tarkistetaan yhteyttä<script>window._cf_chl_opt={}</script>`,
		"by its frame":            `<iframe src="https://geo.captcha-delivery.com/captcha/"></iframe>`,
		"by its title":            `<title>Just a moment...</title><div class=spinner></div>`,
		"by a title's part":       `<title>Attention Required! | Shop</title><h1>Sorry, you have been blocked</h1>` + strings.Repeat(footer, 8),
		"by a lone widget":        `<h1>Ještě chvíli</h1><div class="cf-turnstile"></div>`,
		"by one demand":           `<title>Shop</title><p>Press &amp; Hold to confirm you are a human (and not a bot).<p>Reference ID 5f2c`,
		"by several demands":      `<h1>shop.example</h1><p>Verify you are human by completing the action below.<p>shop.example needs to review the security of your connection before proceeding.<p>Ray ID: 8a1b` + footer,
		"by a curly demand":       `<p>Sorry, we just need to make sure you’re not a robot.`,
		"WeChat":                  `<title></title><h2>环境异常</h2><p>当前环境异常，完成验证后即可继续访问。<a>去验证</a><p>： ， 。 视频 小程序 赞 ，轻点两下取消赞 在看 ，轻点两下取消在看`,
		"WeChat's heading":        `<h2>环境异常</h2><a>去验证</a>`,
		"Baidu":                   `<title>百度安全验证</title><div>网络不给力，请稍后重试</div><button>返回首页</button>`,
		"a slider":                `<title>商城</title><p>亲，请拖动下方滑块完成验证<p>通过验证以确保正常访问`,
		"by a firewall's refusal": `<title>405</title><p>很抱歉，由于您访问的URL有可能对网站造成安全威胁，您的访问被阻断。<p>您的请求ID是：0bca`,
		"by a refusal and its small print": `<p>Your request has been blocked due to a network policy.<p>If you are running a script, sign in first.` +
			`<p>Make sure that your User-Agent is not empty.` + footer,
		"by a topic and a demand":   `<title>News - Are you a robot?</title><p>Click the box to let us know you're not a robot.` + footer + footer,
		"by a widget and a demand":  `<p>We have detected unusual traffic from your network.<div class="g-recaptcha"></div>` + footer + footer,
		"by a lone prompt":          `<title>商城</title><label>请输入验证码</label><button>提交</button>`,
		"Akamai":                    `<h1>Access Denied</h1>You don't have permission to access this server.<p>Reference #18.5f2d3017.1700000000.1a2b3c`,
		"a notice under a question": `<title>How do bots work?</title><p>Please enable JavaScript.`,
		"a notice and its advice":   `<p>Please turn JavaScript on and reload the page. The application cannot run without it.`,
		"a notice by a skip link":   `<noscript>You need to enable JavaScript to run this app.</noscript><a href=#main>Skip to content</a>`,
		"a notice":                  `<title>Shop</title><p>Please enable JavaScript to continue using this site.` + footer,
		"a Chinese notice":          `<p>请开启 JavaScript 并刷新该页`,
		"a notice in a shell":       `<title>Shop</title><noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div>`,
	} {
		doc, isNotice := read(shareImage+markup), strings.Contains(name, "notice")
		assert.Equal(t, page.Document{Reason: evidence.ReasonChallenge, ScriptNotice: isNotice, Scripted: isNotice}, doc, name)
	}
	assert.Equal(t, evidence.ReasonChallenge, readAs("text/plain", "Please verify you are a human.").Reason)
}

func TestPagesNearAWallAreRead(t *testing.T) {
	t.Parallel()
	prose := "<p>The speaker has a fabric shell, one dial on top and a night light in its base, and it reads stories aloud."
	for name, markup := range map[string]string{
		"an article about captchas": `<title>Are you a robot? How captchas work</title><p>Sites ask you to verify you are human because scripts are cheap.` +
			`<p>One wall says “Checking your browser”, and another "Please enable JavaScript". Its script sets <code>_cf_chl_opt</code>.` + prose,
		"a Chinese article":             `<title>微信提示环境异常怎么办</title><p>打开文章时出现“当前环境异常，完成验证后即可继续访问”，多半是因为代理。<p>关闭代理后再试即可。`,
		"an article with its title":     `<title>Captcha - Encyclopedia</title><p>It is a test to prove that you are human.` + strings.Repeat(prose, 3),
		"a note on walls":               `<p>Many shops now ask you to verify you are human.`,
		"a form with a captcha":         strings.Repeat(prose, 3) + `<div class="g-recaptcha"></div><label>I'm not a robot</label>`,
		"a login box":                   strings.Repeat(prose, 2) + `<label>请输入验证码</label>`,
		"a notice beside the text":      `<noscript>Please enable JavaScript.</noscript><p>A small speaker.`,
		"a notice for the comments":     strings.Repeat(prose, 3) + `<p>Please enable JavaScript to view the comments.`,
		"a short page with a size":      `<p>118 × 215 mm<p>Please enable JavaScript to order.`,
		"a size without spaces":         `<p>118x215mm<p>Please enable JavaScript to order.`,
		"a size in inches":              `<p>4.6" W x 8.5" H<p>Please enable JavaScript to order.`,
		"a size after its unit":         `<p>高(mm)：215<p>请开启 JavaScript 后下单。`,
		"a short page under a notice":   `<p>JavaScript seems to be disabled in your browser.` + prose,
		"a short page with a widget":    prose + `<form><div class="g-recaptcha"></div></form>`,
		"a short page with a login box": `<p>售价 299 元，支持蓝牙 5.0 和红外遥控。<label>请输入验证码</label>`,
		"a manual":                      `<p>Press &amp; hold the power button for three seconds.`,
		"a Chinese manual":              `<p>拖动滑块即可调节亮度，支持三档色温。`,
		"a gadget that runs JavaScript": `<p>Native JavaScript, no compiler needed.`,
		"an explanation": `<title>How CAPTCHAs work</title><p>Verify you are human, the box says, and you click it.` +
			`<p>Checking your browser is another thing that such services do, by running a script.` + prose,
		"behind Cloudflare": `<p>A small speaker.<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>`,
		"a plain refusal":   `<title>403 Forbidden</title><h1>Access denied</h1>`,
	} {
		assert.Empty(t, read(markup).Reason, name)
	}
}

func TestWallLimits(t *testing.T) {
	t.Parallel()
	for sign, limit := range map[string]int{`<script>_cf_chl_opt</script>`: 2500, `<div class="h-captcha"></div>`: 200} {
		assert.Equal(t, evidence.ReasonChallenge, read(sign+strings.Repeat("a", limit)).Reason)
		assert.Empty(t, read(sign+strings.Repeat("a", limit+1)).Reason)
	}
	demands := "Verify you are human" + strings.Repeat(".Solve the captcha..", 49)
	assert.Equal(t, evidence.ReasonChallenge, read(demands).Reason)
	assert.Empty(t, read(demands+"a").Reason)
}
