package page_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/refleet/internal/read/page"
	"example.com/refleet/tasks/evidence"
)

const (
	menu      = "<nav><a href=/j>Jugs</a> <a href=/c>Cups</a></nav>"
	jug       = "<h1>Tove jug</h1><p>A stoneware jug with a wide handle."
	script    = "<script src=/app.js></script>"
	loginBox  = "<form><h2>Sign in</h2><label>Email</label><input><label>Password</label><input type=password><button>Log in</button></form>"
	cookieBar = "<div><h2>We value your privacy</h2><p>We and our partners use cookies to personalise adverts, and to learn how the site is used. " +
		"You can change your cookie preferences at any time.</p><button>Accept all</button><button>Reject all</button></div>"
)

//nolint:misspell // Not English.
func TestAMissingPageThatAnswers200IsNotFound(t *testing.T) {
	t.Parallel()
	const others = "<h2>Try these</h2><p>Cup, 8 × 9 cm"
	for _, said := range []string{
		"Page not found", "404", "Error 404", "Sorry, we couldn’t find that page", "您访问的页面不存在", "お探しのページは見つかりませんでした", "페이지를 찾을 수 없습니다",
		"Seite nicht gefunden", "Cette page n'existe pas", "Producto no encontrado", "Página não encontrada", "Pagina non trovata",
		"Pagina niet gevonden", "Nie znaleziono strony", "Страница не найдена", "Halaman tidak ditemukan", "Không tìm thấy trang", "ไม่พบหน้าที่คุณต้องการ",
	} {
		for _, markup := range []string{"<title>" + said + " | Ler</title>" + menu + others, "<title>Ler</title>" + menu + "<h1>" + said + "</h1>" + others} {
			assert.Equal(t, page.Document{Reason: evidence.ReasonNotFound}, read(shareImage+markup), markup)
		}
	}
	for _, markup := range []string{
		"<p>Oops! The item you asked for could not be found. Try the search instead.", "<p>该商品已下架，去首页逛逛吧。", "<h1>This listing has been removed</h1>",
	} {
		assert.Equal(t, evidence.ReasonNotFound, read("<title>Ler</title>"+menu+markup).Reason, markup)
	}
}

//nolint:misspell // Not English.
func TestLoginConsentAndCountryPagesAreWalls(t *testing.T) {
	t.Parallel()
	for _, said := range []string{
		"Sign in", "请先登录", "ログイン", "로그인", "Anmelden", "Connexion", "Iniciar sesión", "Faça login", "Accedi", "Inloggen", "Zaloguj się", "Вход",
		"Masuk", "Đăng nhập", "เข้าสู่ระบบ",
		"Cookie settings", "我们重视您的隐私", "続行する前に", "계속하기 전에", "Bevor Sie fortfahren", "Avant de continuer", "Valoramos tu privacidad",
		"Antes de continuar", "Prima di continuare", "Voordat je verdergaat", "Zanim przejdziesz dalej", "Прежде чем продолжить", "Sebelum melanjutkan",
		"Trước khi tiếp tục", "ก่อนดำเนินการต่อ",
		"Please select your region", "请选择国家或地区", "国を選択してください", "국가 선택", "Wähle dein Land", "Choisissez votre pays", "Elige tu país",
		"Escolha o seu país", "Scegli il tuo paese", "Kies je land", "Wybierz kraj", "Выберите страну", "Pilih negara Anda", "Chọn quốc gia", "เลือกประเทศ",
	} {
		for _, markup := range []string{"<title>" + said + " - Ler</title>" + menu + "<button>OK</button>", "<title>Ler</title>" + menu + "<h1>" + said + "</h1><button>OK</button>"} {
			assert.Equal(t, page.Document{Reason: evidence.ReasonWall}, read(shareImage+markup), markup)
		}
	}
	for _, markup := range []string{loginBox, cookieBar, "<form>Username <input><br>Password <input type=password></form>"} {
		assert.Equal(t, evidence.ReasonWall, read("<title>Ler</title>"+markup).Reason, markup)
	}
}

func TestRealPagesThatResembleThoseAreRead(t *testing.T) {
	t.Parallel()
	article := strings.Repeat("<p>The kiln reaches its full heat after a long day of firing.", 60)
	for name, markup := range map[string]string{
		"a cookie banner":               cookieBar + jug,
		"a banner and no heading":       cookieBar + "<p>A stoneware jug with a wide handle.",
		"a banner and a bare size":      cookieBar + "<p>Высота 20 см",
		"a login box":                   loginBox + jug,
		"a login box and a list":        loginBox + "<h1>Tove jug</h1><ul><li>Stoneware<li>Blue</ul>",
		"a login box and notes":         loginBox + "<ul>" + strings.Repeat("<li>Glazed stoneware in deep blue", 5),
		"a country picker":              "<h3>Choose your country</h3><select><option>Canada<option>France</select>" + jug,
		"a product named like a wall":   "<title>Cookies | Bakery</title><h1>Oat cookies</h1><p>Twelve thin biscuits, baked with brown butter.",
		"a model named 404":             "<title>Roadster 404 | Cars</title><p>A saloon.",
		"a withdrawn product":           "<h1>Tove jug</h1><p>This product is no longer available.",
		"a withdrawn product's size":    "<p>This product is no longer available.<p>Height 20 cm",
		"an article on the error":       "<title>How to fix Page not found</title><p>Look at the server's log.",
		"a hidden error":                "<div hidden><h1>Page not found</h1></div><h2>Tove jug</h2>" + article,
		"an article on templates":       "<h1>Templates</h1><pre>{{ name }}</pre><p>Write <code>{{ size }}</code> for a size.",
		"a blank in a corner":           jug + article + "<p>{{ cart.count }} items",
		"a product under a stale title": "<title>Not found</title>" + jug + linked(`{"@type":"Product","sku":"7"}`),
	} {
		assert.Empty(t, read(markup).Reason, name)
	}
}

func TestWhereARedirectLeads(t *testing.T) {
	t.Parallel()
	const front = "<title>Tove Max by Ler</title><h1>Welcome</h1><p>New: a cup of 8 × 9 cm"
	for _, c := range []struct {
		asked, final, markup string
		want                 evidence.Reason
	}{
		{"ler.example/p/17", "www.ler.example/", front, evidence.ReasonNotFound},
		{"ler.example/index.php?id=17", "ler.example/de-at/index.html?from=404&utm_source=x", front, evidence.ReasonNotFound},
		{"ler.example/p/17", "ler.example/errors/not-found.html", front, evidence.ReasonNotFound},
		{"ler.example/p/17", "passport.ler.example/?next=17", "<h1>Welcome back</h1>" + loginBox, evidence.ReasonWall},
		{"ler.example/", "ler.example/en/", front, ""},
		{"ler.example/p/17", "ler.example/?p=17", front, ""},
		{"ler.example/p/17", "ler.example/jugs/tove", front, ""},
		{"short.example/x7", "ler.example/", front, ""},
		{"ler.example/tove-max", "ler.example/", front, ""},
	} {
		asked, err := url.Parse("https://" + c.asked)
		require.NoError(t, err)
		final, err := url.Parse("https://" + c.final)
		require.NoError(t, err)
		assert.Equal(t, c.want, page.Read(page.Source{Body: []byte(c.markup), ContentType: "text/html", URL: final, Asked: asked}).Reason, c)
	}
}

func TestAnUnfilledTemplateHasNoText(t *testing.T) {
	t.Parallel()
	for _, markup := range []string{"<h1>{{item.title}}</h1><p>Free delivery and returns for thirty days on every order.", "<p>Height: ${ size.h } cm", menu + "<p>{{a}} × {{b}} mm"} {
		assert.Equal(t, page.Document{Reason: evidence.ReasonNoText, Title: "Ler", Scripted: true}, read("<title>Ler</title>"+markup), markup)
	}
}

func TestPagesThatScriptsDraw(t *testing.T) {
	t.Parallel()
	prose := strings.Repeat("<p>The kiln reaches its full heat after a long day of firing.", 5)
	for markup, want := range map[string]bool{
		"<div id=root></div>" + script:                                true,
		menu + "<main></main><footer>" + prose + "</footer>" + script: true,
		strings.Repeat("<a href=/c>A category</a> ", 90) + script:     true,
		"<p>Please enable JavaScript.":                                true,
		"<p>One moment<script>location.replace('/new')</script>":      true,
		jug + prose + "<div id=product-specs>Loading…</div>" + script: true,
		"<div class=cookie-bar>" + cookieBar + "</div>" + script:      true,
		"<div id=root></div>":                                         false,
		"<p>A jug." + linked("{}"):                                    false,
		"<p>Height 20 cm<div id=specs></div>" + script:                false,
		jug + prose + script:                                          false,
		"<title>Just a moment...</title><div id=root></div>" + script: false,
		"<title>Page not found</title><div id=root></div>" + script:   false,
		"<title>Sign in</title>" + loginBox + script:                  false,
	} {
		assert.Equal(t, want, read(markup).Scripted, markup)
	}
}

func TestFewOfTheCorpusProductPagesNeedABrowser(t *testing.T) {
	t.Parallel()
	products, scripted := 0, 0
	for _, saved := range allCorpusPages(t) {
		if strings.Contains(saved.File, "/prod-") {
			if products++; page.Read(saved.source(t)).Scripted {
				scripted++
			}
		}
	}
	require.NotZero(t, products)
	assert.LessOrEqual(t, 20*scripted, products)
}
