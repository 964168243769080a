//! What the arguments of common programs mean.

use super::{Access, Recorder, find, special};
use crate::toolkit::shell::argument::Argument;
use Operands::{
    Change, ChangeTree, CopyToLast, First, GitPaths, LikePaths, MoveToLast, Read, Special, Text,
};

/// How some programs treat files. Each text is a list, separated by spaces.
pub(super) struct Usage {
    /// The names in lower case. `git+add` is a program with its subcommand.
    programs: &'static str,
    pub(super) operands: Operands,
    /// The options that take a value, each followed by a sign for what the value is:
    ///
    /// - `=` text, and `?` text that is optional and can only be attached;
    /// - `<` a file that is read, and `@` the same if an `@` comes before its name;
    /// - `>` a file that is changed, and `/` the target of a copy;
    /// - `~` a glob that chooses the files of a search;
    /// - `*` an operand, and `^` the first operand.
    options: &'static str,
    /// The first operand is a pattern, a script or a mode, unless one of these options is given.
    pub(super) first_is_text_unless: Option<&'static str>,
    /// The options with which it changes its operands.
    pub(super) changes_with: &'static str,
    /// The options with which it only reads its operands.
    pub(super) only_reads_with: &'static str,
    /// The options with which a change reaches everything under a folder.
    pub(super) recursive_with: &'static str,
    /// The options with which it leaves the files alone.
    pub(super) harmless_with: &'static str,
    /// Whether the options are PowerShell's parameters, in any case and possibly abbreviated.
    pub(super) is_cmdlet: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Operands {
    /// They are not files, or the program only looks at the names and dates of the files.
    Text,
    Read,
    Change,
    ChangeTree,
    /// Only the first is a file.
    First(Access),
    /// Some are files and some are not, so those count that look like paths.
    LikePaths(Access),
    /// Git's revisions and paths: like `LikePaths`, but all that follow `--` are paths.
    GitPaths(Access),
    /// The last is the target, and the others are copied there.
    CopyToLast,
    MoveToLast,
    Special(fn(&mut Recorder<'_>, &[Argument<'_>])),
}

impl Usage {
    /// The option's name in the table, and the sign for its value.
    pub(super) fn option(&self, given: &str) -> Option<(&'static str, char)> {
        let shared = if self.is_cmdlet {
            CMDLET_PARAMETERS
        } else {
            ""
        };
        let entries = self
            .options
            .split_whitespace()
            .chain(shared.split_whitespace());
        let mut entries =
            entries.filter_map(|entry| Some((&entry[..entry.len() - 1], entry.chars().last()?)));
        if self.is_cmdlet {
            let given = given.to_ascii_lowercase();
            entries.find(|(name, _)| name.starts_with(&given))
        } else {
            entries.find(|(name, _)| *name == given)
        }
    }

    /// Whether the meaning of the arguments is a guess, as for a script or an unknown program.
    pub(super) fn is_guessed(&self) -> bool {
        matches!(self.operands, LikePaths(_))
    }

    /// Like [`option`](Self::option), going by what that name means to most programs.
    pub(super) fn usual_option(&self, given: &str) -> Option<(&'static str, char)> {
        USUAL.option(given).filter(|_| self.is_guessed())
    }
}

/// The row for a program. In PowerShell, names such as `rm` and `cat` are aliases of cmdlets.
pub(super) fn find(name: &str, is_powershell: bool) -> Option<&'static Usage> {
    let has_name = |usage: &&Usage| usage.programs.split(' ').any(|known| known == name);
    let cmdlet = CMDLETS.iter().filter(|_| is_powershell).find(has_name);
    cmdlet.or_else(|| PROGRAMS.iter().find(has_name))
}

const fn row(programs: &'static str, operands: Operands, options: &'static str) -> Usage {
    Usage {
        programs,
        operands,
        options,
        first_is_text_unless: None,
        changes_with: "",
        only_reads_with: "",
        recursive_with: "",
        harmless_with: "",
        is_cmdlet: false,
    }
}

const fn cmdlet(programs: &'static str, operands: Operands, options: &'static str) -> Usage {
    Usage {
        is_cmdlet: true,
        recursive_with: "-recurse -rf",
        harmless_with: "-whatif",
        ..row(programs, operands, options)
    }
}

/// Any program that has no row.
pub(super) const OTHER: Usage = Usage {
    changes_with: "--write --fix --in-place",
    ..row("", LikePaths(Access::Read), "")
};

/// The options that mean the same to most programs.
#[rustfmt::skip]
const USUAL: Usage = row("", Text, "-o> --out> --output> --outfile> --out-file> --output-file> \
    --outdir> --out-dir> --output-dir> --exclude= --exclude-dir= --include= --ignore= \
    --ignore-pattern= --ignore-glob= --glob= --filter= --pattern= --grep= --regex= --name= \
    --message= --title= --body= --description= --notes= --search= --query=");

#[rustfmt::skip]
const PROGRAMS: &[Usage] = &[
    // Programs that open none of their operands
    row("echo printf : true false test [ cd pushd popd export unset set declare local readonly \
        typeset read alias eval trap exit return shift sleep kill pkill pgrep which type man date \
        seq expr tr yes basename dirname realpath readlink ls stat du df tree fd git", Text, ""),

    // Readers
    row("cat tac nl less more bat wc od xxd hexdump strings file base64 base32 rev paste comm cmp \
        fold column md5sum sha1sum sha256sum sha512sum shasum cksum zcat rtk+read", Read, ""),
    row("head tail", Read, "-n= -c= --lines= --bytes="),
    row("cut", Read, "-d= -f= -c= -b= --delimiter= --fields="),
    row("diff", Read, "-x= -I= -U= -X< --exclude= --label= --exclude-from<"),
    row("sort", Read, "-k= -t= -S= -T= -o> --key= --output>"),
    row("source .", First(Access::Read), ""),
    row("sh bash zsh dash ksh", LikePaths(Access::Read), "-c= -o="),
    row("python python3 node ruby php", LikePaths(Access::Read), "-c= -e= -m= -p= --eval="),
    row("pwsh powershell cmd ssh", Text, ""),
    row("gh", Text, "-F< --body-file< --env-file< --input<"),
    row("gh+secret gh+variable", Text, "-f< --env-file<"),
    row("gh+gist", LikePaths(Access::Read), "-d= -f= --desc= --filename="),
    row("zip", LikePaths(Access::Read), "-x= -i="),
    Usage {
        first_is_text_unless: Some("-e -f --regexp --file"),
        ..row("grep egrep fgrep zgrep git+grep", Read, "-e= -f< -m= -A= -B= -C= -d= --regexp= \
            --file< --include~ --exclude= --exclude-dir= --exclude-from< --max-count= --context=")
    },
    Usage {
        first_is_text_unless: Some("-e -f --regexp --file"),
        harmless_with: "--files",
        ..row("rg ag", Read, "-e= -f< -g~ -t= -T= -m= -A= -B= -C= -r= -j= -M= --regexp= --file< \
            --glob~ --iglob~ --type= --type-not= --max-count= --max-depth= --context= --replace= \
            --ignore= --color= --sort=")
    },
    Usage {
        first_is_text_unless: Some("-f --from-file"),
        ..row("jq", Read, "-f< --from-file< --indent= --arg= --argjson= --rawfile= --slurpfile=")
    },

    // Stream editors
    Usage {
        first_is_text_unless: Some("-e -f --expression --file"),
        changes_with: "-i -I --in-place",
        ..row("sed gsed", Read, "-e= -f< -i? -I? --expression= --file<")
    },
    Usage {
        first_is_text_unless: Some("-f --file"),
        changes_with: "-i",
        ..row("awk gawk mawk", Read, "-F= -v= -i= -f< --file<")
    },
    Usage { changes_with: "-i", ..row("perl", Read, "-e= -E= -I= -i? -M? -m? -F?") },
    Usage { first_is_text_unless: Some(""), changes_with: "-i --inplace", ..row("yq", Read, "-o= -p=") },

    // Formatters
    Usage {
        only_reads_with: "--check --check-only --diff -check",
        ..row("black isort rustfmt stylua ruff+format sqlfluff+fix sqlfluff+format deno+fmt \
            dart+format taplo+fmt", Change, "--config< --exclude= --dialect= --edition=")
    },
    Usage { changes_with: "-w --write", ..row("prettier gofmt gofumpt goimports shfmt", Read,
        "--config< --ignore-path<") },
    Usage { changes_with: "-i --in-place", ..row("clang-format autopep8 yapf", Read, "") },

    // Archives and dumps
    row("tar gtar bsdtar", Special(special::tar), ""),
    row("unzip", Read, "-d> -x= -P="),
    Usage {
        only_reads_with: "-c -k -l -t --stdout --keep --list --test",
        ..row("gzip gunzip bzip2 bunzip2 xz unxz", Change, "")
    },
    row("pg_dump pg_dumpall", Text, "-f> --file>"),

    // Writers
    Usage { first_is_text_unless: Some(""), only_reads_with: "-p --preview", ..row("sd", Change, "-f= -n=") },
    row("tee sponge unlink rmdir shred vi vim nvim nano emacs ed dos2unix unix2dos", Change, ""),
    row("touch", Change, "-d= -t= -r= --date= --reference="),
    row("truncate", Change, "-s= -r= --size= --reference="),
    row("mkdir", Change, "-m= --mode="),
    row("patch", First(Access::Change), "-p= -d= -i< -o> --input< --output>"),
    row("trash trash-put rimraf", ChangeTree, ""),
    Usage { recursive_with: "-r -R --recursive", ..row("rm", Change, "") },
    Usage {
        // In `chmod -x file`, the mode looks like an option.
        first_is_text_unless: Some("--reference -r -w -x"),
        recursive_with: "-R --recursive",
        ..row("chmod chown chgrp", Change, "--reference=")
    },
    row("dd", Special(special::dd), ""),
    row("find gfind", Special(find::find), ""),

    // Copies and moves
    Usage {
        recursive_with: "-r -R -a --recursive --archive",
        ..row("cp ln", CopyToLast, "-t/ -S= --target-directory/ --suffix=")
    },
    Usage {
        changes_with: "-d --directory",
        ..row("install", CopyToLast, "-t/ -m= -o= -g= --target-directory/ --mode= --owner= --group=")
    },
    Usage { recursive_with: "-r", ..row("scp", CopyToLast, "-P= -o= -J= -i< -F<") },
    Usage {
        recursive_with: "-r -a --recursive --archive",
        harmless_with: "-n --dry-run",
        ..row("rsync", CopyToLast, "-e= -f= --rsh= --filter= --exclude= --include= --exclude-from< \
            --include-from< --files-from<")
    },
    row("docker+cp podman+cp kubectl+cp", CopyToLast, "-c= -n="),
    row("mv git+mv", MoveToLast, "-t/ -S= --target-directory/ --suffix="),

    // Downloads and uploads
    row("curl", Text, "-o> -D> -c> -T< -K< -d@ -F@ -H@ -X= -u= -A= -w= --output> --dump-header> \
        --cookie-jar> --upload-file< --config< --netrc-file< --key< --cert< --data@ --data-binary@ \
        --data-urlencode@ --json@ --form@ --output-dir> --header@ --data-raw="),
    row("wget", Text, "-O> -o> -P> -i< --directory-prefix> --output-document> --output-file> --input-file< --post-file< \
        --body-file<"),

    // Git
    row("git+add git+blame git+apply git+hash-object", Read, "-L="),
    row("git+commit git+tag", Text, "-m= -F< --message= --file<"),
    row("git+diff", GitPaths(Access::Read), "-S= -G= -O< --output>"),
    row("git+log", GitPaths(Access::Read), "-S= -G= -n= -L= --grep= --author= --since= --until= \
        --format= --pretty="),
    row("git+show git+cat-file", Special(special::git_object), ""),
    Usage { harmless_with: "-b -B --orphan", ..row("git+checkout", GitPaths(Access::ChangeTree), "-b= -B=") },
    row("git+stash", GitPaths(Access::ChangeTree), "-m= --message="),
    row("git+restore", Special(special::git_restore), ""),
    Usage { harmless_with: "--cached -n --dry-run", recursive_with: "-r", ..row("git+rm", Change, "") },
    Usage { harmless_with: "-n --dry-run", ..row("git+clean", ChangeTree, "-e= --exclude=") },
];

/// The archive counts as the target, and the folder after `-C` is changed only by unpacking.
pub(super) const TAR: Usage = row("", Read, "-f/ -C> -T< -X< --file/ --directory> --exclude=");

/// The operands of `git restore`, once it is known to change the work tree.
pub(super) const GIT_RESTORE: Usage = row("", ChangeTree, "-s= --source=");

/// The parameters that many cmdlets have. An abbreviation means the first one that it fits.
const CMDLET_PARAMETERS: &str = "-path^ -literalpath^ -filepath^ -recurse? -rf? -force? -whatif? \
    -destination/ -value= -encoding= -filter= -include= -exclude= -erroraction= -ea= -inputobject=";

#[rustfmt::skip]
const CMDLETS: &[Usage] = &[
    cmdlet("write-host write-output write-error write-warning get-childitem gci dir get-item gi \
        test-path resolve-path join-path split-path set-location sl push-location where-object \
        select-object foreach-object invoke-expression iex", Text, ""),
    cmdlet("get-content gc cat type import-csv get-filehash format-hex", Read,
        "-totalcount= -head= -first= -tail= -last= -delimiter= -algorithm="),
    Usage {
        first_is_text_unless: Some("-pattern"),
        ..cmdlet("select-string sls", Read, "-pattern= -path< -literalpath< -context=")
    },
    cmdlet("set-content add-content ac out-file tee-object tee export-csv", First(Access::Change),
        "-variable= -width= -delimiter="),
    cmdlet("new-item ni", Change, "-itemtype= -type= -name> -target<"),
    cmdlet("remove-item ri rm del erase rd rmdir clear-content clc", Change, ""),
    cmdlet("copy-item cpi copy cp", CopyToLast, ""),
    cmdlet("move-item mi move mv", MoveToLast, ""),
    cmdlet("rename-item rni ren", Special(special::rename_item), ""),
    cmdlet("invoke-webrequest iwr invoke-restmethod irm", Text, "-outfile> -infile<"),
];

/// The operands of `Rename-Item`: the path, and then its new name.
pub(super) const RENAME_ITEM: Usage = cmdlet("", ChangeTree, "-newname*");
