<?php
// Reads the database without going through WordPress. "dump" prints it as JSON, and "plant TEXT" changes one post.

// What WordPress writes as one merely looks around, or keeps about a change that is in the snapshot anyway.
const BOOKKEEPING = '/^(_(site_)?transient_|_edit_(lock|last)$|_wp_(trash_meta_|old_|desired_post_slug|attachment_metadata)'
    . '|_(pingme|encloseme|seeded_as)$|session_tokens$|wp_(user-settings|persisted_preferences|dashboard_quick_press)'
    . '|(cron|recently_activated|can_compress_scripts|rewrite_rules|fresh_site|category_children)$'
    . '|theme_mods_|widget_|sidebars_widgets$|(auth|logged_in|nonce|secure_auth)_(key|salt)$|recovery_keys$'
    . '|finished_updating_comment_type$|https_detection_errors$|(closedpostboxes|metaboxhidden|manage.*columnshidden))/';

$db = new mysqli('localhost', 'wordpress', '', 'wordpress', 0, getenv('APP_DATA') . '/db.sock');
$db->set_charset('utf8mb4');

function rows(string $query): array
{
    global $db;
    return $db->query($query)->fetch_all(MYSQLI_ASSOC);
}

function meta(string $kind, string $id): array
{
    $all = rows("SELECT meta_key, meta_value FROM wp_{$kind}meta WHERE {$kind}_id = $id ORDER BY meta_key");
    $kept = array_filter($all, fn($row) => !preg_match(BOOKKEEPING, $row['meta_key']));
    // Quick Edit writes down the default template, which means the same as naming none.
    return array_values(array_diff(array_map(fn($row) => implode('=', $row), $kept), ['_wp_page_template=default']));
}

/** Keys each row by its "name". A second row of one name gets a mark, so that it hides no other. */
function table(string $query, ?callable $more = null): object
{
    $table = [];
    foreach (rows($query) as $row) {
        for ($name = $row['name']; isset($table[$name]); $name .= ' (again)');
        $table[$name] = array_diff_key($row, ['name' => 0, 'id' => 0]) + ($more ? $more($row['id']) : []);
    }
    return (object) $table;
}

function terms(string $post): array
{
    return array_column(rows("SELECT name FROM wp_term_relationships JOIN wp_term_taxonomy USING (term_taxonomy_id)
        JOIN wp_terms USING (term_id) WHERE object_id = $post ORDER BY name"), 'name');
}

if ($argv[1] === 'plant') {
    $db->execute_query("UPDATE wp_posts SET post_content = ? WHERE post_title = 'About us'", [$argv[2]]);
    exit;
}

$uploads = [];
foreach (glob(getenv('APP_DATA') . '/uploads/*') as $file) {
    $uploads[basename($file)] = ['size' => filesize($file)];
}
$options = array_column(rows('SELECT option_name, option_value FROM wp_options'), 'option_value', 'option_name');
$settings = array_filter($options, fn($name) => !preg_match(BOOKKEEPING, $name), ARRAY_FILTER_USE_KEY);
// Saving any general setting also stores these two, with the values that they had by default.
$settings += ['WPLANG' => '', 'new_admin_email' => $options['admin_email']];

echo json_encode([
    // Opening the editor makes an automatic draft and the theme's styles, and saving makes a revision.
    'posts' => table(
        "SELECT p.ID id, COALESCE(meta_value, post_title) name, post_type type, post_title title, post_content content,
            post_excerpt excerpt, post_status status, user_login author, REPLACE(post_name, '__trashed', '') slug,
            post_date_gmt date, post_password password, comment_status comments, ping_status pings, post_parent parent
        FROM wp_posts p LEFT JOIN wp_users u ON u.ID = post_author
        LEFT JOIN wp_postmeta ON post_id = p.ID AND meta_key = '_seeded_as'
        WHERE post_status != 'auto-draft' AND post_type NOT IN ('revision', 'wp_global_styles') ORDER BY p.ID",
        fn($id) => ['terms' => terms($id), 'meta' => meta('post', $id)],
    ),
    'comments' => table(
        "SELECT comment_author name, comment_author_email email, comment_author_url url, comment_content text,
            comment_approved approved, comment_post_ID post FROM wp_comments ORDER BY comment_ID",
    ),
    'terms' => table(
        "SELECT name, slug, taxonomy, description, parent FROM wp_terms JOIN wp_term_taxonomy USING (term_id)
        WHERE taxonomy != 'wp_theme' ORDER BY term_id",
    ),
    'users' => table(
        'SELECT ID id, user_login name, user_email email, user_url url, user_pass password, display_name FROM wp_users',
        fn($id) => ['meta' => meta('user', $id)],
    ),
    'options' => ['site' => $settings],
    'uploads' => (object) $uploads,
]);
