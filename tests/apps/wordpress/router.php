<?php
// Serves uploads, which are outside the installation. PHP's own server handles everything else.

if (!preg_match('#^/uploads/([\w.-]+)$#', parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH), $found)) {
    return false;
}
$file = getenv('APP_DATA') . "/uploads/$found[1]";
if (is_file($file)) {
    header('Content-Type: ' . mime_content_type($file));
    readfile($file);
} else {
    http_response_code(404);
}
