"""Programs whose subcommand alone says what they do. By verb, the subcommands, with commas between."""

_PUBLISH = {"package.publish": "publish"}
_NPM = {"package.publish": "publish, npm publish, dist-tag add", "package.remove": "unpublish, deprecate, dist-tag rm"}
_IMAGES = {"image.push": "push, image push, manifest push, compose push"}
_TERRAFORM = {"deploy.terraform": "apply, destroy, import, state rm, state mv, state push"}
_KUBERNETES = {
    "deploy.kubernetes": "apply, create, delete, replace, patch, edit, scale, autoscale, set, label, annotate, expose, "
    "run, drain, cordon, uncordon, taint, rollout restart, rollout undo, rollout pause, rollout resume"
}
_FLY = {"deploy.fly": "deploy, launch, destroy, apps destroy, secrets set, secrets unset, scale count, scale vm"}
_SERVERLESS = {"deploy.serverless": "deploy, remove, rollback"}

SUBCOMMANDS = {
    "ansible-playbook": {"deploy.ansible": ""},
    "bun": _PUBLISH,
    "cargo": {"package.publish": "publish", "package.remove": "yank"},
    "cdk": {"deploy.aws": "deploy, destroy, bootstrap"},
    "changeset": _PUBLISH,
    "dart": {"package.publish": "pub publish"},
    "docker": _IMAGES,
    "docker-compose": {"image.push": "push"},
    "dotnet": {"package.publish": "nuget push", "package.remove": "nuget delete"},
    "firebase": {"deploy.firebase": "deploy, hosting:channel:deploy"},
    "flit": _PUBLISH,
    "flutter": {"package.publish": "pub publish"},
    "fly": _FLY,
    "flyctl": _FLY,
    "gem": {"package.publish": "push", "package.remove": "yank"},
    "gh-pages": {"deploy.pages": ""},
    "goreleaser": {"package.publish": "release"},
    "hatch": _PUBLISH,
    "helm": {"deploy.kubernetes": "install, upgrade, uninstall, delete, rollback", "package.publish": "push"},
    "heroku": {"deploy.heroku": "container:release, config:set, config:unset, apps:destroy, rollback, ps:scale"},
    "kamal": {"deploy.kamal": "deploy, redeploy, setup, rollback, remove"},
    "kubectl": _KUBERNETES,
    "lerna": _PUBLISH,
    "maturin": {"package.publish": "publish, upload"},
    "mix": {"package.publish": "hex.publish"},
    "mkdocs": {"deploy.pages": "gh-deploy"},
    "netlify": {"deploy.netlify": "deploy"},
    "netlify-cli": {"deploy.netlify": "deploy"},
    "npm": _NPM,
    "nuget": {"package.publish": "push", "package.remove": "delete"},
    "oc": _KUBERNETES,
    "pdm": _PUBLISH,
    "pnpm": _NPM,
    "podman": _IMAGES,
    "poetry": _PUBLISH,
    "pulumi": {"deploy.pulumi": "up, update, destroy"},
    "railway": {"deploy.railway": "up, down, redeploy"},
    "sam": {"deploy.aws": "deploy, delete, sync"},
    "semantic-release": {"package.publish": ""},
    "serverless": _SERVERLESS,
    "sls": _SERVERLESS,
    "supabase": {"deploy.supabase": "db push, functions deploy"},
    "terraform": _TERRAFORM,
    "terragrunt": {"deploy.terraform": "apply, destroy, run-all apply, run-all destroy, run apply, run destroy"},
    "tofu": _TERRAFORM,
    "twine": {"package.publish": "upload"},
    "uv": _PUBLISH,
    "vsce": _PUBLISH,
    "wrangler": {"deploy.cloudflare": "deploy, publish, delete, rollback, pages deploy, versions deploy, secret put"},
    "yarn": _NPM,
}
