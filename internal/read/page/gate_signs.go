package page

// gates holds the words of login, consent and country pages, in lower case.
//
//nolint:misspell // Not English.
var gates = []gate{
	{
		titles: newPhrases(
			"login|log in|log-in|sign in|sign-in|signin|customer login|member login|account login|user login|log in or sign up|sign in or register",
			"登录|登陆|用户登录|会员登录|账号登录|欢迎登录|登录注册|登入|會員登入|ログイン|サインイン|会員ログイン|로그인|회원 로그인",
			"anmelden|anmeldung|einloggen|kundenlogin|connexion|se connecter|identifiez-vous|identification|connectez-vous",
			"iniciar sesión|inicia sesión|inicio de sesión|acceder|identifícate|entrar|iniciar sessão|fazer login|faça login|acesse sua conta",
			"accedi|accesso|inloggen|aanmelden|logowanie|zaloguj się|zaloguj|вход|войти|авторизация|вход в личный кабинет|masuk|đăng nhập|เข้าสู่ระบบ|ลงชื่อเข้าใช้"),
		demands: newPhrases(
			"sign in to |log in to |login to |please log in|please login|please sign in|must be logged in|need to log in|need to sign in|login required",
			"请登录|请先登录|登录后查看|登录后可|登录后继续|請先登入|請登入|ログインしてください|ログインが必要|로그인이 필요|로그인 후|로그인해",
			"melden sie sich an|melde dich an|bitte anmelden|bitte einloggen|anmeldung erforderlich|veuillez vous connecter|connectez-vous pour",
			"inicia sesión para|inicie sesión|faça login para|inicie sessão|entre para continuar|accedi per|effettua l'accesso|log in om|meld je aan",
			"zaloguj się, aby|zaloguj się aby|musisz się zalogować|войдите|необходимо авторизоваться|требуется авторизация|silakan masuk|silakan login",
			"masuk untuk|vui lòng đăng nhập|đăng nhập để|กรุณาเข้าสู่ระบบ|โปรดเข้าสู่ระบบ"),
		words: newPhrases(
			"login|log in|sign in|sign up|password|username|email|e-mail|account|register|remember me|登录|登入|密码|密碼|注册|註冊|账号|手机号",
			"ログイン|パスワード|メール|登録|로그인|비밀번호|아이디|회원가입|anmeld|passwort|kennwort|registrier|konto|connexion|connecter|mot de passe|compte",
			"sesión|contraseña|correo|cuenta|entrar|senha|palavra-passe|conta|accedi|registrati|inloggen|wachtwoord|zaloguj|hasł|zarejestruj",
			"войти|вход|парол|регистрац|masuk|kata sandi|daftar|đăng nhập|mật khẩu|đăng ký|เข้าสู่ระบบ|รหัสผ่าน|สมัคร"),
		addresses: []string{"login", "signin", "sign-in", "sign_in", "logon", "log-in", "passport", "sso", "authwall", "servicelogin", "anmelden", "connexion"},
	},
	{
		titles: newPhrases(
			"consent|cookie consent|cookies|cookie settings|cookie preferences|cookie notice|privacy settings|privacy preferences|your privacy|your privacy choices",
			"隐私设置|cookie 设置|cookie设置|隱私設定|cookieの設定|cookie設定|クッキーの設定|プライバシー設定|쿠키 설정|쿠키 동의|cookie-einstellungen|datenschutzeinstellungen",
			"privatsphäre-einstellungen|zustimmung|einwilligung|paramètres des cookies|gestion des cookies|consentement|configuración de cookies|consentimiento",
			"configurações de cookies|definições de cookies|consentimento|impostazioni dei cookie|impostazioni cookie|consenso|cookie-instellingen|cookiemelding",
			"privacy-instellingen|ustawienia prywatności|ustawienia plików cookie|настройки cookie|настройки конфиденциальности|pengaturan cookie|cài đặt cookie|การตั้งค่าคุกกี้"),
		demands: newPhrases(
			"before you continue|value your privacy|respect your privacy|care about your privacy|privacy matters|we use cookies|uses cookies|accept all|accept cookies",
			"在继续之前|继续操作前|重视您的隐私|尊重您的隐私|使用 cookie|使用cookie|全部接受|接受全部|接受所有|重視您的隱私|続行する前に|プライバシーを尊重|クッキーを使用|cookieを使用|cookie を使用",
			"すべて同意|すべて受け入れ|すべて許可|계속하기 전에|쿠키를 사용|모두 수락|모두 동의|모두 허용|bevor sie fortfahren|bevor sie zu|bevor du|ihre privatsphäre|deine privatsphäre",
			"verwenden cookies|verwendet cookies|alle akzeptieren|avant de continuer|avant d'accéder|votre vie privée|utilisons des cookies|utilise des cookies|tout accepter",
			"antes de continuar|tu privacidad|su privacidad|usamos cookies|utilizamos cookies|aceptar todo|aceptar todas|sua privacidade|aceitar tudo|aceitar todos",
			"prima di continuare|tua privacy|utilizziamo i cookie|utilizziamo cookie|accetta tutt|voordat je verdergaat|voordat u verdergaat|uw privacy|jouw privacy|gebruiken cookies",
			"alles accepteren|zanim przejdziesz|twoją prywatność|używamy plików cookie|zaakceptuj wszystk|akceptuj wszystk|прежде чем продолжить|прежде чем перейти",
			"вашу конфиденциальность|используем файлы cookie|используем cookie|принять все|sebelum anda melanjutkan|sebelum melanjutkan|privasi anda|menggunakan cookie|terima semua",
			"trước khi bạn tiếp tục|trước khi tiếp tục|quyền riêng tư của bạn|sử dụng cookie|chấp nhận tất cả|ก่อนดำเนินการต่อ|ความเป็นส่วนตัวของคุณ|ใช้คุกกี้|ยอมรับทั้งหมด"),
		words: newPhrases(
			"cookie|consent|privacy|partners|personalis|personaliz|advertis|reject|decline|accept|preferences|legitimate interest|隐私|隱私|同意|拒绝|拒絕|クッキー|プライバシー|拒否",
			"쿠키|개인정보|동의|거부|datenschutz|einwillig|zustimm|ablehnen|einstellungen|confidentialité|partenaires|refuser|privacidad|rechazar|socios|rejeitar|recusar|parceiros",
			"consenso|rifiuta|toestemming|weigeren|prywatnoś|zgod|odrzuć|конфиденциальн|соглас|отклонить|privasi|tolak|riêng tư|từ chối|คุกกี้|ปฏิเสธ|ยินยอม"),
		addresses: []string{"consent", "collectconsent", "cookie-consent", "cookiewall", "cookie-wall", "privacy-gate", "guce", "zustimmung"},
	},
	{
		titles: newPhrases("country selector|country selection|region selector|country / region|country/region|länderauswahl|国家/地区|国・地域|국가/지역"),
		demands: newPhrases(
			"select your country|select a country|select country|choose your country|choose a country|choose country|select your region|select a region|choose your region",
			"choose a region|select your location|choose your location|select your shipping|choose your shipping|where are you shopping|select your market",
			"选择国家|选择您的国家|选择你的国家|选择您所在的|选择地区|选择您的地区|選擇國家|選擇您的國家|選擇您所在的|選擇地區|国を選択|地域を選択|国をお選び|地域をお選び|地域の選択",
			"국가 선택|국가를 선택|지역 선택|지역을 선택|land wählen|land auswählen|wählen sie ihr land|wähle dein land|wählen sie ein land|wählen sie ihre region|region wählen|region auswählen",
			"choisissez votre pays|sélectionnez votre pays|choisir un pays|choisissez un pays|choisir votre pays|choisissez votre région|selecciona tu país|seleccione su país",
			"elige tu país|elija su país|selecciona un país|selecciona tu región|selecione seu país|selecione o seu país|escolha seu país|escolha o seu país|selecione o país",
			"seleziona il tuo paese|scegli il tuo paese|seleziona il paese|scegli il paese|kies je land|kies uw land|selecteer je land|selecteer uw land|kies een land",
			"wybierz kraj|wybierz swój kraj|wybierz region|выберите страну|выберите свою страну|выберите вашу страну|выберите регион|выбор страны|pilih negara|pilih wilayah",
			"chọn quốc gia|chọn khu vực|เลือกประเทศ|เลือกภูมิภาค"),
		words: newPhrases(
			"country|region|united states|united kingdom|canada|australia|deutschland|germany|france|españa|italia|nederland|polska|brasil|méxico|europe|asia|america",
			"english|中国|日本|대한민국|россия|indonesia|việt nam|ไทย"),
		addresses: []string{"country-selector", "countryselector", "select-country", "choose-country", "country-select", "choose-country-region", "region-selector", "select-region"},
	},
}
