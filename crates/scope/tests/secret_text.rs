//! What counts as a secret in text.

use countersign_scope::secret_text::{Reading, mask, mask_name};

#[test]
fn secrets_are_masked_by_name_and_by_shape() {
    let key = format!("sk-{}", "a1".repeat(12));
    let (hub, web_token) = (format!("hf_{}", "aB".repeat(17)), format!("eyJ{0}.eyJ{0}.{0}", "aB3".repeat(8)));
    for (given, expected) in [
        ("API_TOKEN=abc123 make", "API_TOKEN=[masked] make"),
        ("DB_PASS=p@ss:w0rd! ./migrate", "DB_PASS=[masked] ./migrate"),
        ("export DB_PASS='two words' && db_pwd=é", "export DB_PASS='[masked]' && db_pwd=[masked]"),
        ("DBPASS=x SECRET_KEY_BASE=y TOKEN_FILE=z", "DBPASS=[masked] SECRET_KEY_BASE=[masked] TOKEN_FILE=z"),
        ("login --password hunter2 --user ada", "login --password [masked] --user ada"),
        ("curl -u ada:hunter2 a.example", "curl -u ada:[masked] a.example"),
        ("-H 'Authorization: Bearer abc.def'", "-H 'Authorization: Bearer [masked]'"),
        ("-H 'Cookie: a=1; b=2' x", "-H 'Cookie: [masked]' x"),
        (r#"{"password": "x \" y", "name": "y"}"#, r#"{"password": "[masked]", "name": "y"}"#),
        (r#"-d "{\"token\": \"x\"}""#, r#"-d "{\"token\": \"[masked]\"}""#),
        ("https://ada:pw@a.example/?token=t&page=2", "https://ada:[masked]@a.example/?token=[masked]&page=2"),
        (&format!("use {key}, {hub} or {web_token} now"), "use [masked], [masked] or [masked] now"),
        ("a -----BEGIN PRIVATE KEY-----\nMII\n-----END PRIVATE KEY----- b", "a -----BEGIN [masked] b"),
        ("echo PRIVATE KEY-----; rm -r src", "echo [masked]; rm -r src"),
        ("echo --token a|sh", "echo --token [masked]|sh"),
        ("card 4242 4242 4242 4242.", "card [masked]."),
        ("4242 4242 4242 4242 12/29", "[masked]"),
        ("2 4242-4242-4242-4242 12/2029 123, paid", "2 [masked], paid"),
        ("3782 822463 10005 5555555555554444 7", "[masked] [masked] 7"),
    ] {
        assert_eq!(mask(given, Reading::Stored), expected);
        assert_eq!(mask(expected, Reading::Stored), expected);
    }
}

#[test]
fn ordinary_text_is_kept() {
    for plain in [
        "490154203237518",
        "hf_dataset_loader_utils.py",
        "sk-learn-model-selection.md",
        "rm -rf tmp token= src",
        "the token is short, said the bearer of news",
        "order 4242 4242 4242 4241",
        "0.4242424242424242",
        "1700000000000004",
        "http://localhost:8080/a@b",
        "max_tokens: 5",
        "PASS: test_login",
        "API_TOKEN=$TOKEN docker run -u 1000:1000",
        "token = next(tokens); if token == end",
    ] {
        assert_eq!(mask(plain, Reading::Stored), plain);
    }
}

#[test]
fn output_loses_its_secrets_and_keeps_its_code() {
    let token = "a1".repeat(20);
    for (given, expected) in [
        ("+STRIPE_KEY=abcdef\nDB_PASSWORD=\"hunter\"", "+STRIPE_KEY=[masked]\nDB_PASSWORD=\"[masked]\""),
        ("origin https://ada:pw@a.example/r (push)", "origin https://ada:[masked]@a.example/r (push)"),
        (&format!("url=https://{token}@a.example/r"), "url=https://[masked]@a.example/r"),
        (&format!("extraheader=Authorization: Basic {token}"), "extraheader=Authorization: Basic [masked]"),
        (&format!("ghp_{token}"), "[masked]"),
    ] {
        assert_eq!(mask(given, Reading::Code), expected);
    }
    let code = "token = other\nlogin(password=password)\nAPI_TOKEN=$TOKEN\nf'Bearer {key}'\n4242424242424242";
    assert_eq!(mask(code, Reading::Code), code);
}

#[test]
fn a_page_loses_only_its_cards() {
    assert_eq!(mask("/pay?token=t&n=4242+4242+4242+4242", Reading::Page), "/pay?token=t&n=[masked]");
    assert_eq!(mask("/orders/4242424242424242", Reading::Page), "/orders/4242424242424242");
}

#[test]
fn a_name_keeps_enough_to_tell_items_apart() {
    for (given, expected) in
        [("4242424242424242", "424242[masked]4242"), ("Card 4111 1111 1111 1111", "Card 4111 11[masked]1111")]
    {
        assert_eq!([mask_name(given), mask_name(expected)], [expected; 2]);
    }
    assert_eq!(["Reset password: bob", "DB_PASS=hunter2"].map(mask_name), ["Reset password: bob", "DB_PASS=[masked]"]);
}

/// Reading any of these again from each piece would take minutes.
#[test]
fn a_long_text_of_near_misses_is_read_once() {
    for piece in ["token:a(", "TOKEN=$(", "token==", "--token=", "4242 ", "PRIVATE KEY-----é", "a://b"] {
        let text = piece.repeat(50_000);
        for reading in [Reading::Stored, Reading::Code] {
            let masked = mask(&text, reading);
            assert_eq!(mask(&masked, reading), masked, "{piece}");
        }
    }
}
