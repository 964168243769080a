//! The runners that are followed. The first row that fits a command is used.

use super::CommandAt::{After, Environment, Next, NextExcept, Package, SecondOperand};
use super::Runner;

const fn runner(
    programs: &'static str,
    subcommands: &'static str,
    options: &'static str,
) -> Runner {
    Runner {
        programs,
        subcommands,
        options,
        folder_options: "",
        workspace_options: "",
        code_options: "",
        command: Next,
    }
}

const UV: &str = "--*= - -h -V -q -v -n -m -s -U -p= -w= -P= -f= -i= -C= --quiet --verbose --no-cache \
    --module --script --frozen --locked --offline --isolated --active --exact --refresh --upgrade \
    --reinstall --dev --no-dev --only-dev --no-sync --no-project --no-config --no-editable \
    --no-env-file --no-progress --no-default-groups --all-extras --all-groups --all-packages \
    --native-tls --managed-python --preview --python= --with= --with-editable= --from= --extra= \
    --with-requirements= --group= --no-group= --only-group= --package= --project= --directory= \
    --env-file= --index= --index-url= --default-index= --extra-index-url= --find-links= --color= \
    --cache-dir= --config-file= --resolution= --prerelease= --exclude-newer= --link-mode=";
const NPM: &str = "--*= -h -v -y -q -s -c= -p= -w= -C= --yes --no --no-install --quiet --silent \
    --offline --prefer-offline --prefer-online --ignore-scripts --ignore-existing --workspaces \
    --legacy-peer-deps --call= --package= --workspace= --prefix= --registry= --cache= --loglevel=";
const PNPM: &str = "--*= -r -w -s -c -C= -F= --recursive --workspace-root --silent --parallel \
    --stream --shell-mode --if-present --no-bail --dir= --filter= --package= --reporter= \
    --workspace-concurrency= --loglevel=";
const YARN: &str = "--*= -s -q -T -B -A -R -i -t -v -p --silent --quiet --verbose --offline --all \
    --top-level --recursive --parallel --topological --interlaced --frozen-lockfile --immutable \
    --non-interactive --cwd= --package= --from= --include= --exclude= --jobs=";
const BUN: &str = "--*= -h -v -b -p= -F= --bun --silent --watch --hot --if-present --no-install \
    --package= --filter= --cwd= --env-file=";

/// What `pnpm x`, `yarn x` and `bun run x` mean when `x` is not a program: a subcommand, or a
/// script with a common name.
const NOT_PROGRAMS: &str = "add audit bin build cache check ci clean config create dedupe deploy \
    dev env fetch format global help i import info init install licenses link lint list ln login \
    logout ls npm outdated pack patch plugin preview prune publish rebuild remove rm root run \
    script serve set setup start store t test typecheck un uninstall unlink up update upgrade \
    version watch why workspace workspaces";

const PNPM_EXEC: Runner = Runner {
    folder_options: "-C --dir",
    workspace_options: "-r -w -F --recursive --workspace-root --filter",
    command: Package,
    ..runner("pnpm", "exec dlx", PNPM)
};
const YARN_EXEC: Runner = Runner {
    folder_options: "--cwd",
    workspace_options: "-A -R --all --recursive",
    command: Package,
    ..runner("yarn", "exec dlx workspaces+foreach+exec", YARN)
};
const NPX: Runner = Runner {
    workspace_options: "-w --workspace --workspaces",
    code_options: "-c --call",
    command: Package,
    ..runner("npx pnpx", "", NPM)
};
const UV_RUN: Runner = Runner {
    folder_options: "--directory",
    command: Package,
    ..runner("uv", "run tool+run", UV)
};

#[rustfmt::skip]
pub(super) const RUNNERS: &[Runner] = &[
    // Python
    UV_RUN,
    Runner { programs: "uvx", subcommands: "", ..UV_RUN },
    Runner {
        folder_options: "-C --directory",
        ..runner("poetry", "run", "--*= -q -v -n -C= -P= --quiet --verbose --no-interaction \
            --no-ansi --no-cache --no-plugins --directory= --project=")
    },
    runner("pipenv rye", "run", "--*= -q -v --quiet --verbose --python= --pyproject="),
    runner("pdm", "run", "--*= -q -v -g -s -p= --global --site-packages --project= --venv="),
    Runner { command: Environment, ..runner("hatch", "run", "--*= -q -v -e= -p= --env= --project=") },
    Runner {
        command: Package,
        ..runner("pipx", "run", "--*= -q -v --quiet --verbose --no-cache --spec= --python=")
    },
    Runner {
        folder_options: "--cwd",
        ..runner("conda mamba micromamba", "run", "--*= -v -n= -p= -r= --no-capture-output \
            --live-stream --name= --prefix= --root-prefix= --cwd=")
    },
    runner("pixi", "run exec", "--*= -q -v -e= -s= --frozen --locked --environment= --spec= \
        --manifest-path="),

    // JavaScript
    NPX,
    Runner { programs: "npm", subcommands: "exec x", ..NPX },
    PNPM_EXEC,
    Runner { subcommands: "", command: NextExcept(NOT_PROGRAMS), ..PNPM_EXEC },
    YARN_EXEC,
    Runner { subcommands: "workspace", command: SecondOperand, ..YARN_EXEC },
    Runner { subcommands: "run", command: NextExcept(NOT_PROGRAMS), ..YARN_EXEC },
    Runner { subcommands: "", command: NextExcept(NOT_PROGRAMS), ..YARN_EXEC },
    Runner { command: Package, ..runner("bunx", "", BUN) },
    Runner { folder_options: "--cwd", command: Package, ..runner("bun", "x exec", BUN) },
    Runner {
        folder_options: "--cwd",
        workspace_options: "-F --filter",
        command: NextExcept(NOT_PROGRAMS),
        ..runner("bun", "run", BUN)
    },
    Runner {
        command: NextExcept("enable disable install pack prepare up use cache"),
        ..runner("corepack", "", "")
    },

    // Other languages, and version managers
    runner("bundle bundler", "exec", "--*= --keep-file-descriptors --gemfile="),
    runner("asdf pyenv rbenv nodenv goenv", "exec", ""),
    runner("volta", "run", "--*= --node= --npm= --pnpm= --yarn= --env="),
    runner("fnm", "exec", "--*= --using="),
    Runner { command: SecondOperand, ..runner("rustup", "run", "--install") },
    Runner {
        folder_options: "-C --cd",
        code_options: "-c --command",
        command: After("--"),
        ..runner("mise rtx", "exec x", "--*= -q -v -y -c= -C= -E= -j= --quiet --verbose --yes \
            --raw --command= --cd= --env= --jobs=")
    },
    Runner {
        command: After("-c --command"),
        ..runner("nix", "develop shell", "--*= -i -L -f= --impure --offline --quiet --file= \
            --ignore-environment --accept-flake-config --extra-experimental-features=")
    },
    Runner {
        code_options: "--run --command",
        command: After(""),
        ..runner("nix-shell", "", "-p -A= -I= --packages --pure --run= --command=")
    },
    runner("devbox", "run", "--*= -q -c= -e= --pure --config= --env= --env-file="),

    // Variables and secrets
    Runner { command: SecondOperand, ..runner("direnv", "exec", "") },
    runner("dotenv dotenvx", "run", "--*= -o -q -e= -f= --override --no-override --overload \
        --quiet --file= --env= --env-file="),
    Runner {
        command: NextExcept("get set unset list"),
        ..runner("dotenv", "", "--*= -o -e= -f= -v= -c= -p= --override --debug --no-expand")
    },
    runner("cross-env", "", ""),
    Runner {
        code_options: "--command",
        ..runner("op doppler infisical", "run", "--*= -p= -c= --no-masking --env-file= --env= \
            --project= --config= --path= --command=")
    },
    Runner { command: After("--"), ..runner("aws-vault", "exec", "--*= -n -d= --no-session") },

    // Filters of a command's output
    runner("rtk", "proxy err test summary", "-u -v --ultra-compact --verbose"),
    Runner {
        command: NextExcept("config deps discover env gain init json log read smart"),
        ..runner("rtk", "", "-u -v --ultra-compact --verbose")
    },
    runner("chronic winpty", "", "-e -v"),
];
