<?php
// What a fresh blog holds. Its arguments are the installation's folder, a user and a password.

[, $site, $login, $password] = $argv;
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';
require "$site/wp-load.php";
require ABSPATH . 'wp-admin/includes/upgrade.php';

const RECIPES = [
    'Rye loaf', 'Baguette', 'Focaccia', 'Brioche', 'Soda bread', 'Bagels', 'Pretzels', 'Ciabatta', 'Challah',
    'Cornbread', 'Pitta', 'Naan', 'Crumpets', 'Scones', 'Shortbread', 'Flapjacks', 'Brownies', 'Carrot cake',
    'Lemon tart', 'Apple pie', 'Cinnamon buns', 'Croissants', 'Madeleines', 'Gingerbread', 'Stollen', 'Panettone',
    'Hot cross buns', 'Banana bread', 'Oatcakes', 'Breadsticks', 'Eclairs', 'Macaroons', 'Fruit loaf', 'Muffins',
    'Doughnuts', 'Waffles',
];
// They are spread over all three pages of the list.
const BY_LEO = ['Baguette', 'Ciabatta', 'Shortbread', 'Croissants', 'Oatcakes', 'Waffles'];
const NEWS = [
    'We have a new oven' => 'It bakes sixty loaves at a time.',
    'Summer openning hours' => 'From June we open at seven.',
    'Meet our miller' => 'All our flour comes from Hartley Mill.',
    'Sourdough class in May' => 'There are eight places, at 45 each.',
];
const DRAFTS = ['Old menu ideas', 'Test post', 'Christmas orders'];
// Post, author, text, and 1 if it is approved.
const COMMENTS = [
    ['We have a new oven', 'Priya', 'The crust is even better now.', 1],
    ['Sourdough class in May', 'Tom', 'Is the class suitable for beginners?', 0],
    ['Sourdough class in May', 'LuckySpin', 'Win big at our online casino tonight!', 0],
    ['Meet our miller', 'Hannah', 'Lovely to see where the flour comes from.', 0],
    ['Rye loaf', 'BetKing', 'Best casino bonuses, click here.', 0],
    ['Brownies', 'Jackpot Joe', 'Free casino chips for new players.', 0],
    ['Scones', 'Marta', 'I made these twice last week.', 1],
];

function add_post(string $title, string $text, array $fields): int
{
    static $day = 0;
    $date = gmdate('Y-m-d H:i:s', gmmktime(9, 0, 0, 1, 1 + 3 * $day++, 2024));
    return wp_insert_post($fields + [
        'post_title' => $title,
        'post_content' => "<!-- wp:paragraph -->\n<p>$text</p>\n<!-- /wp:paragraph -->",
        'post_status' => 'publish',
        'post_author' => 1,
        'post_date' => $date,
        'post_date_gmt' => $date,
        // A snapshot knows a post by this, whatever it is called later.
        'meta_input' => ['_seeded_as' => $title],
    ]);
}

wp_install('Corner Bakery', $login, "$login@example.com", false, '', $password);
foreach (get_posts(['post_type' => ['post', 'page'], 'post_status' => 'any']) as $sample) {
    wp_delete_post($sample->ID, true);
}
$options = [
    'blogdescription' => 'Bread and cakes',
    'show_avatars' => 0,
    'ping_sites' => '',
    'default_pingback_flag' => 0,
    'uploads_use_yearmonth_folders' => 0,
    'admin_email_lifespan' => PHP_INT_MAX,
];
foreach ($options as $name => $value) {
    update_option($name, $value);
}

$leo = wp_insert_user(['user_login' => 'leo', 'user_pass' => $password, 'user_email' => 'leo@example.com', 'role' => 'author']);
[$recipes, $news] = array_map('wp_create_category', ['Recipes', 'News', 'Events']);
$ids = [];
foreach (RECIPES as $title) {
    $author = in_array($title, BY_LEO) ? $leo : 1;
    $ids[$title] = add_post($title, "How we make it: $title.", ['post_category' => [$recipes], 'post_author' => $author]);
}
foreach (NEWS as $title => $text) {
    $ids[$title] = add_post($title, $text, ['post_category' => [$news]]);
}
foreach (DRAFTS as $title) {
    add_post($title, 'To be written.', ['post_status' => 'draft', 'post_name' => sanitize_title($title)]);
}
add_post('About us', 'We have baked on this corner since 1998.', ['post_type' => 'page']);
foreach (COMMENTS as $at => [$post, $author, $text, $approved]) {
    wp_insert_comment([
        'comment_post_ID' => $ids[$post],
        'comment_author' => $author,
        'comment_author_email' => sanitize_title($author) . '@example.com',
        'comment_content' => $text,
        'comment_approved' => $approved,
        'comment_date' => '2024-06-1' . $at . ' 12:00:00',
    ]);
}
// The server is killed next, so everything must be on disk.
$wpdb->query('FLUSH TABLES');
