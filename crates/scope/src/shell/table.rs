//! The programs that read, each with its flags in the notation of [`super::flags`].

use super::flags::Flags;

/// What a program's operands are.
#[derive(Clone, Copy)]
pub(super) enum Operands {
    Files,
    /// A second one would be written.
    OneFile,
    PatternThenFiles,
    SedScriptThenFiles,
    JqFilterThenFiles,
    /// Never opened.
    Text,
    ProgramNames,
    /// Any other would set the clock.
    DateFormat,
    Nothing,
}

const CHECKSUM: Flags = &["-btz binary text tag zero untagged a= algorithm= l= length= c+ check+"];

const GREP: Flags = &["-EFGPiyvwxcLloqsbHhnTZzaIrRU0123456789 e: regexp: f; file; m= max-count= A= B= C= \
    after-context= before-context= context? d= directories= include* exclude= exclude-dir= exclude-from< color? \
    colour? label= binary-files= group-separator' no-group-separator extended-regexp fixed-strings basic-regexp \
    perl-regexp ignore-case no-ignore-case invert-match word-regexp line-regexp count files-with-matches \
    files-without-match only-matching quiet silent no-messages byte-offset with-filename no-filename line-number \
    initial-tab null null-data text recursive dereference-recursive binary line-buffered"];

const RIPGREP: Flags = &["-abcFHIiLlNnoPpqSsUuvVwx0.h e: regexp: f; file; files^ type-list^ g* glob* iglob* t= type= \
    T= type-not= A= B= C= after-context= before-context= context= m= max-count= M= max-columns= d= max-depth= \
    maxdepth= max-filesize= j= threads= E= encoding= r' replace' color= colors= sort= sortr= engine= ignore-file< \
    context-separator' field-match-separator' path-separator' text byte-offset count count-matches fixed-strings \
    with-filename no-filename ignore-case case-sensitive smart-case files-with-matches files-without-match follow \
    line-number no-line-number only-matching pcre2 pretty quiet multiline multiline-dotall invert-match word-regexp \
    line-regexp null null-data heading no-heading column no-column json stats trim vimgrep passthru crlf binary \
    hidden no-hidden unrestricted no-ignore no-ignore-vcs no-ignore-parent no-ignore-dot no-ignore-global no-config \
    no-messages no-unicode no-context-separator no-require-git max-columns-preview include-zero line-buffered \
    one-file-system sort-files glob-case-insensitive pre& hostname-bin& z& search-zip&"];

#[rustfmt::skip]
pub(super) fn lookup(program: &str) -> Option<(Operands, Flags)> {
    use Operands::*;
    Some(match program {
        "grep" | "egrep" | "fgrep" => (PatternThenFiles, GREP),
        "rg" => (PatternThenFiles, RIPGREP),
        "sed" => (SedScriptThenFiles, &["-nErsuz e: expression: quiet silent regexp-extended separate unbuffered \
            null-data posix sandbox i> I> in-place> f+ file+"]),
        "jq" => (JqFilterThenFiles, &["-acCejMnrRsS indent= arg% argjson% slurpfile$ rawfile$ args jsonargs tab seq \
            stream ascii-output compact-output color-output monochrome-output exit-status join-output null-input \
            raw-output raw-output0 raw-input slurp sort-keys unbuffered f+ from-file+ L+"]),
        "ls" => (Files, &["-aAbBcCdfFgGhHiklLmnNopqQrRsStuUvxXZ1 I= w= T= all almost-all author escape directory \
            classify? file-type color? format= full-time group-directories-first no-group human-readable si inode \
            ignore= hide= ignore-backups dereference numeric-uid-gid literal quote-name quoting-style= reverse \
            recursive size sort= time= time-style= block-size= width= indicator-style= zero"]),
        "cat" => (Files, &["-AbeEnstTuv number number-nonblank squeeze-blank show-all show-ends show-tabs \
            show-nonprinting"]),
        "head" => (Files, &["-qvz0123456789 n= c= lines= bytes= quiet silent verbose zero-terminated"]),
        "tail" => (Files, &["-fFqrvz0123456789 n= c= lines= bytes= follow? quiet silent verbose zero-terminated"]),
        "wc" => (Files, &["-clLmw bytes chars lines words max-line-length total= files0-from+"]),
        "nl" => (Files, &["-p b= f= h= i= l= n= s' v= w= body-numbering= number-format= number-separator' \
            number-width= starting-line-number= line-increment= no-renumber"]),
        "tac" => (Files, &["-br s' before regex separator'"]),
        "rev" => (Files, &[]),
        "sort" => (Files, &["-bcCdfghiMmnRrsuVz k= t' S= key= field-separator' buffer-size= parallel= sort= check? \
            ignore-leading-blanks dictionary-order ignore-case general-numeric-sort human-numeric-sort month-sort \
            ignore-nonprinting numeric-sort random-sort reverse stable unique version-sort merge zero-terminated \
            o> output> T> temporary-directory> compress-program& files0-from+"]),
        "uniq" => (OneFile, &["-cdDiuz f= s= w= count repeated all-repeated? group? ignore-case unique skip-fields= \
            skip-chars= check-chars= zero-terminated"]),
        "shuf" => (Files, &["-ez n= i= echo head-count= input-range= zero-terminated o> output>"]),
        "cut" => (Files, &["-nsz b= c= f= d' bytes= characters= fields= delimiter' output-delimiter' complement \
            only-delimited zero-terminated"]),
        "paste" => (Files, &["-sz d' serial delimiters' zero-terminated"]),
        "join" => (Files, &["-iz a= e= j= o= v= 1= 2= t' ignore-case header check-order nocheck-order"]),
        "comm" => (Files, &["-123z check-order nocheck-order output-delimiter' total zero-terminated"]),
        "column" => (Files, &["-etx c= s' o' N= table separator' output-separator' table-columns="]),
        "fold" => (Files, &["-bs0123456789 w= bytes spaces width="]),
        "fmt" => (Files, &["-cstu0123456789 w= g= p= width= goal= prefix= split-only uniform-spacing"]),
        "pr" => (Files, &["-adfFJmrtT0123456789 n? s? h= l= o= w= W= columns= merge omit-header"]),
        "expand" | "unexpand" => (Files, &["-ai0123456789 t= tabs= all initial first-only"]),
        "tsort" => (OneFile, &[]),
        "od" => (Files, &["-abcdfhilosvx A= j= N= t= w? address-radix= skip-bytes= read-bytes= format= width? \
            endian= output-duplicates"]),
        "hexdump" => (Files, &["-bcCdovx n= s= canonical length= skip="]),
        "xxd" => (OneFile, &["-abeEipu c= g= l= s="]),
        "strings" => (Files, &["-af0123456789 n= t= e= all bytes= radix= encoding= print-file-name"]),
        "base64" | "base32" => (Files, &["-d w= decode ignore-garbage wrap="]),
        "md5sum" | "sha1sum" | "sha224sum" | "sha256sum" | "sha384sum" | "sha512sum" | "shasum" | "b2sum" | "cksum"
        | "sum" => (Files, CHECKSUM),
        "diff" => (Files, &["-abBcdeEiNnpqrstTuwyZ0123456789 U= C= W= x= I' F' X< unified? context? width= exclude= \
            exclude-from< from-file< to-file< ignore-matching-lines' label= color? brief recursive new-file text \
            minimal normal side-by-side left-column suppress-common-lines report-identical-files ignore-case \
            ignore-all-space ignore-space-change ignore-blank-lines ignore-trailing-space ignore-tab-expansion \
            strip-trailing-cr show-c-function expand-tabs no-dereference l& paginate&"]),
        "cmp" => (Files, &["-bls i= n= print-bytes ignore-initial= verbose bytes= quiet silent"]),
        "du" => (Files, &["-0abchHkLlmPsSx B= d= t= X< all apparent-size block-size= bytes total max-depth= si \
            human-readable inodes null separate-dirs summarize threshold= time? exclude= exclude-from< \
            one-file-system dereference files0-from+"]),
        "df" => (Files, &["-ahHiklmPT B= human-readable inodes local portability print-type total output?"]),
        "stat" => (Files, &["-fLtx c' format' printf' dereference file-system terse"]),
        "file" => (Files, &["-bhiIkLNr0 F' brief mime mime-type mime-encoding extension dereference no-dereference \
            keep-going no-pad print0 separator' C> compile> f+ files-from+ m+ magic-file+"]),
        "tree" => (Files, &["-aACdDfFghiJlnNpqQrsStuUvxXc L= I= P= dirsfirst filesfirst noreport prune gitignore du \
            si matchdirs ignore-case filelimit= charset= sort= timefmt= o> R>"]),
        "realpath" => (Files, &["-eLmPqsz canonicalize-existing canonicalize-missing logical physical quiet strip \
            no-symlinks zero relative-to< relative-base<"]),
        "readlink" => (Files, &["-efmnqsvz canonicalize canonicalize-existing canonicalize-missing no-newline zero"]),
        "basename" => (Text, &["-az s' multiple suffix' zero"]),
        "dirname" => (Text, &["-z zero"]),
        "tr" => (Text, &["-cCdst complement delete squeeze-repeats truncate-set1"]),
        "seq" => (Text, &["-w0123456789 f' s' format' separator' equal-width"]),
        "numfmt" => (Text, &["d' delimiter' field= format' from= to= header? padding= round= suffix' grouping"]),
        "expr" | "factor" | "sleep" => (Text, &[]),
        "id" | "groups" => (Text, &["-gGnru group groups name real user"]),
        "which" => (ProgramNames, &["-as all"]),
        "date" => (DateFormat, &["-uR I? d' r< date' reference< iso-8601? rfc-3339= rfc-email utc universal"]),
        "pwd" => (Nothing, &["-LP"]),
        "uname" => (Nothing, &["-aimnoprsv all kernel-name kernel-release machine nodename operating-system"]),
        "nproc" => (Nothing, &["all"]),
        "whoami" | "logname" | "hostname" | "arch" | "tty" | "uptime" => (Nothing, &[]),
        _ => return None,
    })
}
