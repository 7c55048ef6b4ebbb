<?php
// Keeps WordPress, and the pages that it serves, from asking any other server for anything.

add_filter('pre_http_request', fn() => new WP_Error('offline', 'This site is offline.'));
add_filter('pre_wp_mail', '__return_true');
add_filter('should_load_remote_block_patterns', '__return_false');
add_filter('pre_get_avatar_data', fn($avatar) => ['url' => includes_url('images/blank.gif')] + $avatar);
add_filter('emoji_svg_url', fn() => includes_url('images/'));
add_filter('emoji_url', fn() => includes_url('images/'));
add_action('wp_dashboard_setup', fn() => remove_meta_box('dashboard_primary', 'dashboard', 'side'));
remove_action('enqueue_block_editor_assets', 'wp_enqueue_editor_block_directory_assets');
foreach (['_maybe_update_core', '_maybe_update_plugins', '_maybe_update_themes'] as $check) {
    remove_action('admin_init', $check);
}
// The editor's welcome guide shows pictures from wordpress.org.
add_filter('default_user_metadata', function ($value, $user, $key, $single) {
    $preferences = ['core/edit-post' => ['welcomeGuide' => false], '_modified' => '2024-01-01T00:00:00.000Z'];
    return $key === 'wp_persisted_preferences' && $single ? $preferences : $value;
}, 10, 4);

// Uploads belong to one copy of the data.
add_filter('pre_option_upload_path', fn() => getenv('APP_DATA') . '/uploads');
add_filter('pre_option_upload_url_path', fn() => WP_HOME . '/uploads');
