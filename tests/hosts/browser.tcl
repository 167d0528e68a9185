# Headless Chromium, driven through ChromeDriver on a loopback port of its own choice. SQLite writes and reads the JSON.
package require http
sqlite3 json :memory:

proc webdriver {method path {body {}}} {
  set request [expr {$body eq "" ? {} : [list -type application/json -query [encoding convertto utf-8 $body]]}]
  set token [http::geturl $::browser(url)$path -method $method -timeout 120000 -binary 1 {*}$request]
  set reply [encoding convertfrom utf-8 [http::data $token]]
  set code [http::ncode $token]
  http::cleanup $token
  if {$code != 200} {error "WebDriver $path: $code [string range $reply 0 600]"}
  json onecolumn {SELECT $reply ->> '$.value'}
}

proc start_browser {} {
  set ::browser(driver) [open |[list chromedriver --port=0 2>@1]]
  while {[gets $::browser(driver) line] >= 0 && ![regexp {successfully on port (\d+)} $line -> port]} {}
  set ::browser(url) http://127.0.0.1:$port/session
  set flags {--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,1000
    --disable-ipc-flooding-protection --no-proxy-server {--host-resolver-rules=MAP * ~NOTFOUND}}
  # Chromium's sandbox does not start as root.
  if {[exec id -u] == 0} {lappend flags --no-sandbox}
  set options "{\"args\": \[\"[join $flags {", "}]\"\]}"
  set session [webdriver POST "" [json onecolumn {
    SELECT json_object('capabilities', json_object('alwaysMatch', json_object(
      'goog:chromeOptions', json($options), 'goog:loggingPrefs', json_object('browser', 'WARNING'))))}]]
  append ::browser(url) / [json onecolumn {SELECT $session ->> 'sessionId'}]
}

proc stop_browser {} {
  catch {webdriver DELETE ""}
  exec kill [pid $::browser(driver)]
  catch {close $::browser(driver)}
}

proc visit {path {fragment ""}} {
  foreach url [list about:blank file://[file normalize $path]$fragment] {
    webdriver POST /url [json onecolumn {SELECT json_object('url', $url)}]
  }
  settle
}

# Waits until the page has unpacked and drawn all that it was asked for.
proc settle {} {
  js {new Promise(function poll(done) {
    requestAnimationFrame(() => setTimeout(() => document.querySelector('#loading, [aria-busy=true]') ? poll(done) : done()))})}
}

# `back`, `forward` or `refresh`.
proc navigate {way} {
  webdriver POST /$way {{}}
  settle
}

proc click {selector} {
  set found [webdriver POST /element [json onecolumn {SELECT json_object('using', 'css selector', 'value', $selector)}]]
  webdriver POST /element/[json onecolumn {SELECT value FROM json_each($found)}]/click {{}}
  settle
}

proc js {expression} {
  webdriver POST /execute/sync [json onecolumn {SELECT json_object('script', 'return ' || $expression, 'args', json_array())}]
}

# The text of each element that a selector finds.
proc texts {selector} {
  set array [js "Array.from(document.querySelectorAll(`$selector`), (node) => node.textContent)"]
  json eval {SELECT value FROM json_each($array)}
}

# Real key presses. A word in capitals names a key; any other is typed.
proc press {args} {
  set typed [join [lmap word $args {string map {ENTER \uE007 ESCAPE \uE00C TAB \uE004 UP \uE013 DOWN \uE015} $word}] ""]
  set actions [lmap key [split $typed ""] {
    json onecolumn {SELECT json_object('type', 'keyDown', 'value', $key) || ',' || json_object('type', 'keyUp', 'value', $key)}
  }]
  webdriver POST /actions "{\"actions\": \[{\"type\": \"key\", \"id\": \"keyboard\", \"actions\": \[[join $actions ,]\]}\]}"
  settle
}

proc activate {selector} {
  js "document.querySelector(`$selector`).focus()"
  press ENTER
}

proc devtools {command parameters} {
  webdriver POST /goog/cdp/execute [json onecolumn {SELECT json_object('cmd', $command, 'params', json($parameters))}]
}

proc resize {width height} {
  devtools Emulation.setDeviceMetricsOverride "{\"width\": $width, \"height\": $height, \"deviceScaleFactor\": 1, \"mobile\": false}"
  settle
}

proc prefer_scheme {scheme} {
  devtools Emulation.setEmulatedMedia [json onecolumn {
    SELECT json_object('features', json_array(json_object('name', 'prefers-color-scheme', 'value', $scheme)))}]
}

# Errors and warnings since the last call, which include whatever the page's security policy blocked.
proc console_messages {} {
  set log [webdriver POST /se/log {{"type": "browser"}}]
  json eval {SELECT value ->> 'message' FROM json_each($log)}
}

proc screenshot {path} {write_bytes $path [binary decode base64 [webdriver GET /screenshot]]}
