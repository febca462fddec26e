package page

// The words of pages that say that something is not there, in lower case.
//
//nolint:misspell // Not English.
var (
	// missingThings are what such a page speaks of, and missingStates what it says of that.
	missingThings = newPhrases(
		"page|product|item|article|listing|content|url|file|document|resource|what you",
		"页面|网页|商品|产品|宝贝|文章|内容|頁面|網頁|產品|ページ|製品|페이지|상품|제품",
		"seite|produkt|artikel|produit|página|pagina|producto|artículo|produto|prodotto|articolo|stron|страниц|товар",
		"halaman|produk|barang|trang|sản phẩm|หน้า|สินค้า")
	missingStates = newPhrases(
		"not found|not be found|n't be found|cannot find|can't find|couldn't find|could not find|can't seem to find|unable to find|not exist|n't exist|no longer exists",
		"不存在|找不到|未找到|没有找到|没找到|无法找到|走丢了|不见了|已被删除|沒有找到|無法找到",
		"見つかりません|見つかりませんでした|存在しません|みつかりません|찾을 수 없|존재하지 않",
		"nicht gefunden|nicht finden|existiert nicht|existiert leider nicht|gibt es nicht|gibt es leider nicht",
		"introuvable|non trouvé|non trouvée|n'existe pas|n'existe plus|pas été trouvé|pas trouvé",
		"no encontrad|no encontrada|no encontrado|no existe|no se encontr|no se ha encontrado|no hemos encontrado|no se puede encontrar|no pudimos encontrar",
		"não encontrad|não encontrada|não encontrado|não existe|não foi encontrad|não encontramos",
		"non trovat|non trovata|non trovato|non esiste|non è stata trovata|non è stato trovato",
		"niet gevonden|niet vinden|niet worden gevonden|bestaat niet",
		"nie znaleziono|nie znaleziona|nie istnieje|nie została znaleziona|nie został znaleziony|nie została odnaleziona",
		"не найден|не найдена|не найдено|не существует|tidak ditemukan|tidak dapat ditemukan|không tìm thấy|không tồn tại|ไม่พบ")
	// withdrawnStates are also said on the page of a product that is still described.
	withdrawnStates = newPhrases(
		"no longer available|been removed|been deleted|已下架|已经下架|已删除|販売を終了|掲載を終了|판매가 종료|판매 종료|삭제되었|nicht mehr verfügbar",
		"n'est plus disponible|ya no está disponible|não está mais disponível|non è più disponibile|niet meer beschikbaar|nie jest już dostępn",
		"больше не доступ|снят с продажи|tidak lagi tersedia|không còn|ไม่มีจำหน่าย")
	// missingAdvice is in the other sentences of such a page.
	missingAdvice = newPhrases(
		"oops|sorry|moved|address|link|home|search|mistyped|抱歉|首页|首頁|链接|地址|移動|削除|url|トップ|申し訳|주소|죄송|startseite|leider|verschoben|adresse",
		"accueil|désolé|déplacé|inicio|sentimos|dirección|enlace|inicial|desculpe|endereço|spiacenti|indirizzo|helaas|verplaatst|adres|przepraszamy|główn",
		"главн|адрес|ссылк|извините|сожалению|maaf|beranda|tautan|xin lỗi|rất tiếc|trang chủ|ขออภัย|หน้าแรก")
	// errorWords stand beside 404.
	errorWords = newPhrases("error|http error|page|error page|oops|错误|錯誤|页面|错误页面|エラー|오류|에러|fehler|erreur|erro|errore|fout|błąd|ошибка|kesalahan|lỗi|ข้อผิดพลาด")
	// repairWords are in the title of an article about the error.
	repairWords = newPhrases("fix|solve|how |why |解决|怎么|原因|対処|해결|beheben|corriger|solucionar|corrigir|risolvere|oplossen|naprawić|исправить")
)
