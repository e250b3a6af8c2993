import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import handoffs.models.names
import handoffs.models.portable


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=64)),
                ("likeness", handoffs.models.names.LikenessField(of="name", unique=True)),
                ("review", models.CharField(default="always", max_length=16)),
                (
                    "second_person",
                    models.BooleanField(default=False, help_text="Whoever corrects a handoff cannot approve it."),
                ),
                (
                    "allow",
                    models.JSONField(
                        default=list, help_text="The verbs that a new task allows, unless it names its own."
                    ),
                ),
                ("forbid", models.JSONField(default=list, help_text="The verbs that every new task forbids.")),
                (
                    "budget",
                    models.JSONField(default=dict, help_text="The caps that a new task has, unless it names its own."),
                ),
                ("stall_policy", models.CharField(default="tell", max_length=16)),
                ("stall_thresholds", models.JSONField(default=dict, help_text="Those that differ from the defaults.")),
                (
                    "remind_minutes",
                    models.PositiveIntegerField(default=240, help_text="From a notification to its reminder. 0: none."),
                ),
                (
                    "has_channels",
                    models.BooleanField(default=False, help_text="So that a write need not look for them."),
                ),
                (
                    "keep_steps_days",
                    models.PositiveIntegerField(help_text="After their run ends. Empty: for good.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=64)),
                ("kind", models.CharField(max_length=16)),
                (
                    "url",
                    models.CharField(help_text="It may be a credential, so pages show only its host.", max_length=2000),
                ),
                ("secret", models.CharField(blank=True, help_text="What a webhook is signed with.", max_length=64)),
                ("hears", models.JSONField(help_text="Its topics.")),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channels",
                        to="handoffs.project",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "name"), name="channel_once")],
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=40, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("state", models.CharField(default="active", max_length=16)),
                ("revision", models.PositiveIntegerField(default=1)),
                (
                    "terms_revision",
                    models.PositiveIntegerField(default=1, help_text="The last to change what a result answers to."),
                ),
                (
                    "result_waits",
                    models.BooleanField(
                        default=False, help_text="A buyer has yet to see its result, or that it is stale."
                    ),
                ),
                ("review", models.CharField(blank=True, help_text="Empty: the project's policy.", max_length=16)),
                ("handover_tokens", models.PositiveIntegerField(default=2000)),
                ("roles", models.JSONField(default=list, help_text="The agent roles, each a name and paths.")),
                ("agreed_check", models.JSONField(default=dict)),
                ("budget", models.JSONField(default=dict)),
                ("spent", models.JSONField(default=dict)),
                ("progress", models.JSONField(default=dict, help_text="How attempts on the agreed check are going.")),
                (
                    "evidence",
                    models.JSONField(default=dict, help_text="The runs that have ended since the last new evidence."),
                ),
                ("ringing", models.JSONField(default=list, help_text="A summary of each open alarm.")),
                (
                    "budget_warned",
                    models.BooleanField(default=False, help_text="This budget's near end has had its alarm."),
                ),
                ("owner", models.CharField(blank=True, help_text="Empty: the project's leads.", max_length=150)),
                (
                    "reviewer",
                    models.CharField(blank=True, help_text="Empty: any of the project's reviewers.", max_length=150),
                ),
                (
                    "corrected_by",
                    models.JSONField(default=dict, help_text="By agent role, who has corrected what awaits approval."),
                ),
                ("imported", models.JSONField(default=dict, help_text="The imported note's name, and what it lacks.")),
                (
                    "repository",
                    models.CharField(
                        blank=True, help_text="The first commit of the one it was made in.", max_length=128
                    ),
                ),
                ("workspace_state", models.CharField(blank=True, max_length=300)),
                (
                    "counters",
                    models.JSONField(
                        default=dict, help_text="The last number given to each kind of ref, handoff and run."
                    ),
                ),
                (
                    "unseen_by",
                    models.JSONField(default=list, help_text="The roles whose last run has missed something."),
                ),
                ("next_due_at", models.DateTimeField(help_text="No record falls due before this.", null=True)),
                ("head_seq", models.PositiveIntegerField(default=0)),
                ("head_hash", models.CharField(blank=True, max_length=64)),
                (
                    "state_hash",
                    models.CharField(blank=True, help_text="Of the last event that was not just steps.", max_length=64),
                ),
                (
                    "unattended_runs",
                    models.PositiveIntegerField(default=0, help_text="Started since a person last had news for one."),
                ),
                (
                    "ancestors",
                    models.JSONField(default=list, help_text="The keys of the tasks above it, the root first."),
                ),
                ("delegation", models.CharField(blank=True, help_text="Its ref in its parent.", max_length=12)),
                (
                    "delegate",
                    models.CharField(
                        blank=True, help_text="Whom it is for, without case or punctuation.", max_length=200
                    ),
                ),
                (
                    "remote",
                    models.BooleanField(
                        default=False, help_text="A job sends it to an endpoint, so no run starts here."
                    ),
                ),
                ("deadline", models.DateTimeField(null=True)),
                (
                    "decision_waits",
                    models.BooleanField(default=False, help_text="Its delegations have ended, and are not dealt with."),
                ),
                (
                    "clock_due",
                    models.BigIntegerField(
                        help_text="The count of steps at which a step clock next runs out.", null=True
                    ),
                ),
                ("clock_out", models.BooleanField(default=False, help_text="One of its own step clocks has run out.")),
                (
                    "spent_above",
                    models.JSONField(
                        default=list, help_text="The units, or the step clock, that an ancestor has spent."
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="tasks", to="handoffs.project"
                    ),
                ),
                (
                    "copy_of",
                    models.ForeignKey(
                        help_text="A copy takes no outside action.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="copies",
                        to="handoffs.task",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="handoffs.task",
                    ),
                ),
                (
                    "root",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="descendants",
                        to="handoffs.task",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("next_due_at__isnull", False)), fields=["next_due_at"], name="task_due"
                    ),
                    models.Index(fields=["project", "state", "-updated_at"], name="task_list"),
                    models.Index(
                        condition=models.Q(("result_waits", True)), fields=["project"], name="task_result_waits"
                    ),
                    models.Index(
                        condition=models.Q(("decision_waits", True)), fields=["project"], name="task_decision_waits"
                    ),
                    models.Index(condition=models.Q(("clock_out", True)), fields=["project"], name="task_clock_out"),
                    models.Index(
                        condition=models.Q(("parent__isnull", False)), fields=["parent", "state"], name="task_children"
                    ),
                    models.Index(condition=models.Q(("root__isnull", False)), fields=["root"], name="task_tree"),
                    models.Index(
                        condition=models.Q(("parent__isnull", False)),
                        fields=["project", "state", "delegate"],
                        name="task_addressed",
                    ),
                    models.Index(
                        condition=models.Q(("deadline__isnull", False)),
                        fields=["state", "deadline"],
                        name="task_deadline",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("part", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                ("likeness", handoffs.models.names.LikenessField(of="username", unique=True)),
                ("wants_mail", models.BooleanField(default=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "people",
            },
        ),
        migrations.CreateModel(
            name="Verification",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="verification",
                        serialize=False,
                        to="handoffs.task",
                    ),
                ),
                ("events", models.PositiveIntegerField()),
                ("problems", models.JSONField(default=list)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Workspace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("commit", models.CharField(blank=True, max_length=128)),
                ("digest", models.CharField(blank=True, max_length=128)),
                ("branch", models.CharField(blank=True, max_length=255)),
                ("changed", models.JSONField(default=list)),
                ("patch", models.TextField(blank=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="workspaces", to="handoffs.task"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Handoff",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("role", models.CharField(max_length=40)),
                ("status", models.CharField(default="pending", max_length=16)),
                ("revision", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                ("digest", models.CharField(max_length=64)),
                ("tokens", models.PositiveIntegerField()),
                ("max_tokens", models.PositiveIntegerField()),
                ("entries", models.JSONField(help_text="The records that it shows, as they stood.")),
                ("left_out", models.JSONField()),
                ("findings", models.JSONField()),
                ("reason", models.TextField(blank=True)),
                ("requested_by", models.CharField(blank=True, max_length=150)),
                ("needs_person", models.BooleanField(default=False, help_text="No policy may approve it.")),
                ("repair", models.BooleanField(default=False, help_text="What a repair run read, unapproved.")),
                ("approved_at", models.DateTimeField(null=True)),
                (
                    "approved_by",
                    models.CharField(blank=True, help_text="Empty when the policy approved it.", max_length=150),
                ),
                ("waiver", models.CharField(blank=True, help_text="Why the policy needed no review.", max_length=100)),
                ("sent_back_by", models.CharField(blank=True, max_length=150)),
                ("comment", models.TextField(blank=True)),
                ("stale_by", models.CharField(blank=True, max_length=150)),
                ("stale_reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField()),
                ("waiting_since", models.DateTimeField(help_text="Carried over from the versions that it replaces.")),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="handoffs",
                        to="handoffs.task",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="handoffs.workspace",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["status", "waiting_since"], name="handoff_inbox")],
                "constraints": [models.UniqueConstraint(fields=("task", "number"), name="handoff_number_once")],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("roles", models.JSONField()),
                (
                    "email",
                    models.EmailField(
                        blank=True,
                        help_text="Whom it is meant for. Anyone who has the link can accept it.",
                        max_length=254,
                    ),
                ),
                (
                    "form_key",
                    models.CharField(
                        blank=True, help_text="Sending that form again makes no second one.", max_length=64
                    ),
                ),
                ("created_by", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "accepted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="handoffs.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.CharField(max_length=16)),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="handoffs.project"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("person", "project", "role"), name="membership_once")],
            },
        ),
        migrations.CreateModel(
            name="Listener",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("task_key", models.CharField(blank=True, help_text="Empty for a runner.", max_length=40)),
                (
                    "repository",
                    models.CharField(blank=True, help_text="A runner's, whose tasks alone it takes.", max_length=128),
                ),
                ("seen_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listeners",
                        to="handoffs.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "task_key", "repository"), name="listener_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=64)),
                ("key", models.CharField(help_text="The name without case or punctuation.", max_length=200)),
                ("url", models.CharField(max_length=2000)),
                (
                    "token",
                    models.TextField(blank=True, help_text="Erased once it is not current and no work needs it."),
                ),
                (
                    "current",
                    models.BooleanField(default=True, help_text="Neither replaced nor removed, so it gets new work."),
                ),
                ("removed", models.BooleanField(default=False, help_text="Its open work is to end.")),
                ("author", models.CharField(max_length=150)),
                ("updated_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="endpoints", to="handoffs.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(help_text="Its `webhook-id`, or the start of its Message-ID.", max_length=40)),
                (
                    "link",
                    models.CharField(
                        blank=True, help_text="An invitation's, kept only while this is pending.", max_length=200
                    ),
                ),
                ("purpose", models.CharField(max_length=16)),
                (
                    "waits",
                    models.JSONField(
                        default=list, help_text="Of each, the task's id, the key, and whether it is a reminder."
                    ),
                ),
                ("summary", models.CharField(help_text="In the server's words.", max_length=200)),
                ("state", models.CharField(default="pending", max_length=16)),
                ("tries", models.PositiveIntegerField(default=0)),
                ("cause", models.TextField(blank=True, help_text="Why the last try failed, or why it was dropped.")),
                (
                    "next_try_at",
                    models.DateTimeField(help_text="Put off during a try, so that no other worker makes one."),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "channel",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="handoffs.channel",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "invitation",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="handoffs.invitation",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="handoffs.project",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "indexes": [
                    models.Index(fields=["project", "created_at"], name="delivery_recent"),
                    models.Index(fields=["created_at"], name="delivery_oldest"),
                ],
            },
        ),
        migrations.CreateModel(
            name="PurgePermit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="handoffs.task",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("task__lt", 0)), name="purge_permit_never_kept")
                ],
            },
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ref", models.CharField(max_length=12)),
                ("kind", models.CharField(max_length=16)),
                ("text", models.TextField()),
                (
                    "output",
                    models.TextField(
                        blank=True, help_text="A check's. Apart from the fields, so that no handover loads it."
                    ),
                ),
                ("fields", models.JSONField(default=dict, encoder=handoffs.models.portable.PortableJSON)),
                ("paths", models.JSONField(default=list)),
                ("roles", models.JSONField(default=list)),
                ("status", models.CharField(max_length=24)),
                (
                    "problem",
                    models.CharField(
                        blank=True, help_text="Why it has this status, in the server's words.", max_length=200
                    ),
                ),
                ("live", models.BooleanField(default=True, help_text="Not closed, superseded or rejected.")),
                ("due_at", models.DateTimeField(help_text="Cleared once it has been dealt with.", null=True)),
                ("pinned", models.BooleanField(default=False)),
                ("author", models.CharField(max_length=150)),
                ("by_person", models.BooleanField()),
                ("imported", models.BooleanField(default=False)),
                ("runs_before", models.PositiveIntegerField()),
                ("origin", models.CharField(help_text="The first ref in its line of replacements.", max_length=12)),
                ("supersedes", models.CharField(blank=True, max_length=12)),
                ("superseded_by", models.CharField(blank=True, max_length=12)),
                (
                    "slot",
                    models.CharField(
                        blank=True,
                        help_text="Shared by the records of one command, path, document or key.",
                        max_length=64,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="records",
                        to="handoffs.task",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["task", "id"], name="record_history"),
                    models.Index(condition=models.Q(("live", True)), fields=["task", "kind"], name="record_live"),
                    models.Index(condition=models.Q(("live", True)), fields=["task", "slot"], name="record_live_slot"),
                    models.Index(fields=["task", "slot", "id"], name="record_slot"),
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)), fields=["task", "due_at"], name="record_due"
                    ),
                    models.Index(
                        condition=models.Q(("kind", "question"), ("status", "open")),
                        fields=["id"],
                        name="record_asking",
                    ),
                    models.Index(
                        condition=models.Q(("kind", "request"), ("status", "open")),
                        fields=["id"],
                        name="record_requesting",
                    ),
                    models.Index(
                        condition=models.Q(("kind", "action")), fields=["status", "problem"], name="record_acting"
                    ),
                    models.Index(
                        condition=models.Q(("status", "rejected")),
                        fields=["task", "created_at"],
                        name="record_rejected",
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("task", "ref"), name="record_ref_once")],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("relation", models.CharField(max_length=16)),
                (
                    "record",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="handoffs.record",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="backlinks", to="handoffs.record"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("record", "relation", "target"), name="link_once")],
            },
        ),
        migrations.CreateModel(
            name="LaterMemory",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(blank=True)),
                ("author", models.CharField(max_length=150)),
                ("at", models.DateTimeField()),
                (
                    "snapshot",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="later_memory", to="handoffs.record"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RecordType",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=64)),
                ("version", models.PositiveIntegerField()),
                ("definition", models.TextField(help_text="JSON: ask_schema, result_schema and gates.")),
                ("author", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="record_types",
                        to="handoffs.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "name", "version"), name="record_type_version_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "scan",
                    models.JSONField(default=dict, help_text="The scanner's state, so that no step is read twice."),
                ),
                ("progressed_at", models.DateTimeField(null=True)),
                (
                    "quiet_since",
                    models.DateTimeField(help_text="Its last step or record, or the end of a wait.", null=True),
                ),
                (
                    "look_at",
                    models.DateTimeField(help_text="It is not silent, nor owed a handoff, before this.", null=True),
                ),
                ("silence_noted", models.BooleanField(default=False, help_text="This silence has had its alarm.")),
                (
                    "told_alarm",
                    models.PositiveIntegerField(default=0, help_text="The last that its notices have covered."),
                ),
                ("wait_reason", models.TextField(blank=True, help_text="Of the wait that it declared.")),
                ("wait_since", models.DateTimeField(null=True)),
                ("wait_until", models.DateTimeField(null=True)),
                (
                    "asking",
                    models.CharField(
                        blank=True, help_text="Where its program stands still for a person.", max_length=16
                    ),
                ),
                (
                    "handoff_due_at",
                    models.DateTimeField(help_text="A handoff waits for a quiet moment until then.", null=True),
                ),
                ("handoff_asked_by", models.CharField(blank=True, max_length=150)),
                ("handoff_reason", models.TextField(blank=True)),
                (
                    "handoff_alarm",
                    models.PositiveIntegerField(help_text="The one for which the policy asked.", null=True),
                ),
                ("key", models.CharField(max_length=24, unique=True)),
                ("number", models.PositiveIntegerField()),
                ("role", models.CharField(max_length=40)),
                (
                    "conversation",
                    models.CharField(blank=True, help_text="Of an imported run, which has no handoff.", max_length=64),
                ),
                ("agent", models.CharField(max_length=150)),
                ("lease", models.DurationField()),
                ("cap", models.JSONField(default=dict, help_text="In steps or minutes, for this run alone.")),
                (
                    "loop",
                    models.CharField(
                        blank=True, help_text="The loop whose outside check judges its work.", max_length=32
                    ),
                ),
                (
                    "forked",
                    models.BooleanField(default=False, help_text="Its branches do its work, so it has no steps."),
                ),
                ("step_count", models.PositiveIntegerField(default=0)),
                (
                    "expired_steps",
                    models.PositiveIntegerField(default=0, help_text="Retention has removed its steps up to this one."),
                ),
                ("told_seq", models.PositiveIntegerField(help_text="The last event that its notices have covered.")),
                ("started_at", models.DateTimeField()),
                ("last_call_at", models.DateTimeField()),
                (
                    "paused",
                    models.BooleanField(
                        default=False, help_text="Its program has exited, so it is idle before its time."
                    ),
                ),
                ("ended_at", models.DateTimeField(null=True)),
                ("end_reason", models.TextField(blank=True)),
                (
                    "cut_off",
                    models.BooleanField(default=False, help_text="Ended by someone else, so its program may not know."),
                ),
                ("ended_by_stop", models.BooleanField(default=False)),
                (
                    "handoff",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="run",
                        to="handoffs.handoff",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="runs", to="handoffs.task"
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        help_text="As it ended.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="handoffs.workspace",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("conversation", ""), _negated=True),
                        fields=["conversation"],
                        name="run_imported",
                    ),
                    models.Index(condition=models.Q(("look_at__isnull", False)), fields=["look_at"], name="run_look"),
                    models.Index(
                        condition=models.Q(("handoff_due_at__isnull", False)),
                        fields=["handoff_due_at"],
                        name="run_handoff_due",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="OpenCall",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(help_text="Of the id that its step will have.", max_length=16)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="open_calls",
                        to="handoffs.run",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "digest"), name="open_call_once")],
            },
        ),
        migrations.CreateModel(
            name="Fork",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "start_score",
                    models.FloatField(help_text="Of the workspace that the branches were copied from.", null=True),
                ),
                (
                    "lower_is_better",
                    models.BooleanField(default=False, help_text="If so, its scores are stored negated."),
                ),
                ("settled_at", models.DateTimeField(null=True)),
                ("winner", models.PositiveSmallIntegerField(null=True)),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="forks", to="handoffs.task"
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="fork", to="handoffs.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Expiry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seq", models.PositiveIntegerField(help_text="Of the event that added the last of them.")),
                (
                    "keys",
                    models.JSONField(help_text="A digest of each one's id, so that a resent step still counts once."),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="expiries", to="handoffs.run"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alarm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("signal", models.CharField(max_length=16)),
                ("text", models.TextField()),
                (
                    "shown_by",
                    models.JSONField(
                        default=dict, help_text="The steps, checks, runs or units, as when it was raised."
                    ),
                ),
                (
                    "last_step",
                    models.PositiveIntegerField(help_text="The latest step that belongs to the episode.", null=True),
                ),
                ("tells", models.BooleanField(default=False, help_text="The policy puts it in someone's inbox.")),
                ("raised_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                ("outcome", models.CharField(blank=True, max_length=16)),
                ("dismissed_by", models.CharField(blank=True, max_length=150)),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="alarms",
                        to="handoffs.task",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        help_text="The one then at work.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="alarms",
                        to="handoffs.run",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("closed_at", None)), fields=["task"], name="alarm_open")],
                "constraints": [models.UniqueConstraint(fields=("task", "number"), name="alarm_number_once")],
            },
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("task_id", models.BigIntegerField()),
                ("is_step", models.BooleanField(help_text="Or else a record.")),
                ("row_id", models.BigIntegerField()),
                ("indexed", models.BooleanField(db_default=False)),
            ],
            options={
                "verbose_name_plural": "search entries",
                "indexes": [
                    models.Index(
                        condition=models.Q(("indexed", False)), fields=["task_id", "id"], name="search_waiting"
                    )
                ],
                "constraints": [models.UniqueConstraint(fields=("row_id", "is_step"), name="search_entry_once")],
            },
        ),
        migrations.CreateModel(
            name="SettingChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("by", models.CharField(blank=True, help_text="Empty: a command on the server.", max_length=150)),
                ("text", models.TextField()),
                ("at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="setting_changes",
                        to="handoffs.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=16)),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sightings",
                        to="handoffs.task",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("task", "digest"), name="sighting_once")],
            },
        ),
        migrations.CreateModel(
            name="SigninLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="signin_links",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SourceVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                (
                    "places",
                    models.JSONField(default=list, help_text="Each an offset in the text, and a label such as page 2."),
                ),
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="source_version", to="handoffs.record"
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="source_versions",
                        to="handoffs.task",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("task", "name", "version"), name="source_version_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="StandingRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                ("text", models.TextField()),
                ("why", models.TextField(blank=True)),
                ("paths", models.JSONField(default=list)),
                ("author", models.CharField(max_length=150)),
                ("created_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standing_rules",
                        to="handoffs.project",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "key",
                    models.CharField(
                        blank=True, help_text="The client's id, so that a resent step counts once.", max_length=200
                    ),
                ),
                ("tool", models.CharField(max_length=200)),
                ("input", models.TextField(blank=True)),
                ("output", models.TextField(blank=True)),
                ("exit_code", models.BigIntegerField(null=True)),
                ("tokens", models.PositiveIntegerField(default=0)),
                ("cost", models.FloatField(default=0)),
                ("late", models.BooleanField(default=False)),
                (
                    "imported",
                    models.BooleanField(default=False, help_text="From a transcript, so no budget was charged."),
                ),
                ("at", models.DateTimeField()),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="steps",
                        to="handoffs.run",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("run", "number"), name="step_number_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("key", ""), _negated=True), fields=("run", "key"), name="step_key_once"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredReply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "scope",
                    models.CharField(
                        help_text="A digest of the credential, the route and the key.", max_length=64, unique=True
                    ),
                ),
                ("request_digest", models.CharField(max_length=64)),
                ("status", models.PositiveSmallIntegerField()),
                ("body", models.TextField()),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="stored_replies", to="handoffs.task"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Telling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=100)),
                ("known_to", models.JSONField(default=list, help_text="Such as `person 3` and `channel 1`.")),
                ("told_at", models.DateTimeField()),
                ("reminded", models.BooleanField(default=False)),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tellings",
                        to="handoffs.task",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("task", "key"), name="telling_once")],
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                ("label", models.CharField(blank=True, help_text="What a person's token is for.", max_length=64)),
                ("role", models.CharField(max_length=16)),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "delegate_only",
                    models.BooleanField(
                        default=False, help_text="It lists and takes work, and reaches no task itself."
                    ),
                ),
                (
                    "form_key",
                    models.CharField(
                        blank=True, help_text="Sending that form again makes no second one.", max_length=64
                    ),
                ),
                (
                    "created_by",
                    models.CharField(blank=True, help_text="Empty: the server, or a command on it.", max_length=150),
                ),
                ("created_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(null=True)),
                ("last_used_at", models.DateTimeField(help_text="To within some minutes.", null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to="handoffs.project"
                    ),
                ),
                (
                    "taken_with",
                    models.ForeignKey(
                        help_text="Revoked with it.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="handoffs.token",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        help_text="The only one that it reaches.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="handoffs.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=40, unique=True)),
                ("name", models.CharField(max_length=64)),
                ("design", models.JSONField(help_text="Fixed at creation.")),
                ("spend_unit", models.CharField(max_length=16)),
                ("spend_cap", models.FloatField()),
                ("author", models.CharField(max_length=150)),
                ("stopped_by", models.CharField(blank=True, max_length=150)),
                ("created_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trials",
                        to="handoffs.project",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "name"), name="trial_name_once")],
            },
        ),
        migrations.CreateModel(
            name="Continuation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("state", models.CharField(max_length=64)),
                ("condition", models.CharField(max_length=32)),
                ("repeat", models.PositiveIntegerField()),
                ("status", models.CharField(default="waiting", max_length=16)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "errors",
                    models.PositiveIntegerField(default=0, help_text="The attempts in which the machinery failed."),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="continuations",
                        to="handoffs.trial",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("trial", "position"), name="continuation_once")],
            },
        ),
        migrations.CreateModel(
            name="TrialClaim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(help_text="Of the key that the runner chose.", max_length=64)),
                ("attempt", models.PositiveIntegerField()),
                ("runner", models.CharField(max_length=64)),
                ("status", models.CharField(default="running", max_length=16)),
                (
                    "copies",
                    models.JSONField(
                        default=list, help_text="The keys of its own copies of the task, one for each branch."
                    ),
                ),
                ("lease", models.DurationField()),
                ("expires_at", models.DateTimeField()),
                ("spent", models.JSONField(default=dict)),
                (
                    "accounted",
                    models.BooleanField(default=False, help_text="Its runner has said what it spent in all."),
                ),
                (
                    "charge",
                    models.FloatField(
                        help_text="Against the spend cap: all that it may spend, until it is accounted for."
                    ),
                ),
                ("success", models.BooleanField(null=True)),
                ("score", models.FloatField(null=True)),
                (
                    "note",
                    models.JSONField(
                        default=dict, help_text="The part of what it spent that went on writing the note."
                    ),
                ),
                (
                    "rereading",
                    models.JSONField(default=dict, help_text="The part that went on reading evidence again."),
                ),
                ("error", models.CharField(blank=True, max_length=16)),
                (
                    "repeated",
                    models.JSONField(help_text="The refs of the failed ideas that it tried again.", null=True),
                ),
                (
                    "duplicated",
                    models.JSONField(help_text="The refs of the actions that it set out to do again.", null=True),
                ),
                (
                    "continuation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="claims", to="handoffs.continuation"
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="handoffs.trial",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("status", "running")), fields=["expires_at"], name="trial_claim_due"
                    )
                ],
                "constraints": [models.UniqueConstraint(fields=("trial", "digest"), name="trial_claim_key_once")],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("size", models.PositiveBigIntegerField()),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(help_text="When a worker may next take it. Empty once it is over.", null=True),
                ),
                ("report", models.JSONField(default=dict, help_text="What was read, and the handoff to review.")),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="handoffs.project"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="upload_due")
                ],
            },
        ),
        migrations.CreateModel(
            name="Branch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "copied_seq",
                    models.PositiveIntegerField(
                        help_text="Events of the copy after this one are the branch's own work."
                    ),
                ),
                (
                    "scored_by",
                    models.CharField(
                        blank=True, help_text="The check, in the copy, that holds the output.", max_length=12
                    ),
                ),
                ("score", models.FloatField(null=True)),
                (
                    "task",
                    models.OneToOneField(
                        help_text="Its copy of the records.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="branch",
                        to="handoffs.task",
                    ),
                ),
                (
                    "fork",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="branches",
                        to="handoffs.fork",
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        help_text="In that copy.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="handoffs.run",
                    ),
                ),
                (
                    "changes",
                    models.ForeignKey(
                        help_text="Since the fork.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="handoffs.workspace",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("fork", "number"), name="branch_number_once")],
            },
        ),
        migrations.CreateModel(
            name="Dispatch",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="dispatch",
                        serialize=False,
                        to="handoffs.task",
                    ),
                ),
                ("stage", models.CharField(default="waiting", max_length=16)),
                ("context_id", models.TextField()),
                ("message_id", models.CharField(max_length=36)),
                (
                    "remote_id",
                    models.TextField(blank=True, help_text="The task's id at the endpoint, once it is known."),
                ),
                (
                    "question",
                    models.CharField(blank=True, help_text="The ref of what the agent last asked.", max_length=12),
                ),
                (
                    "asked",
                    models.JSONField(
                        default=list, help_text="The message id and time by which that question is known again."
                    ),
                ),
                (
                    "told",
                    models.JSONField(
                        default=list, help_text="A digest of each of the terms that the agent has been sent."
                    ),
                ),
                (
                    "telling",
                    models.JSONField(
                        default=list, help_text="What it will have been sent, once the last message arrives."
                    ),
                ),
                (
                    "ended",
                    models.BooleanField(
                        default=False, help_text="The delegation is over, so all that is left is to cancel."
                    ),
                ),
                (
                    "tries",
                    models.PositiveIntegerField(
                        default=0, help_text="Calls since the last change. They lengthen the pause."
                    ),
                ),
                ("failures", models.PositiveIntegerField(default=0, help_text="Failed calls in a row.")),
                (
                    "endpoint",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="dispatches",
                        to="handoffs.endpoint",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["endpoint", "stage"], name="dispatch_stage")],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seq", models.PositiveIntegerField()),
                ("type", models.CharField(max_length=32)),
                ("actor", models.CharField(max_length=150)),
                ("actor_kind", models.CharField(max_length=8)),
                ("at", models.DateTimeField()),
                ("content", models.TextField()),
                ("salt", models.CharField(max_length=32)),
                ("digest", models.CharField(max_length=64)),
                ("hash", models.CharField(max_length=64)),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="handoffs.task",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("type", "revised")), fields=["task", "seq"], name="event_revisions"
                    ),
                    models.Index(
                        condition=models.Q(("type", "steps_added"), _negated=True),
                        fields=["task", "seq"],
                        name="event_not_steps",
                    ),
                    models.Index(
                        condition=models.Q(("type", "repeat_prevented")), fields=["task", "at"], name="event_repeats"
                    ),
                    models.Index(
                        condition=models.Q(("actor_kind", "person")), fields=["task", "at"], name="event_by_people"
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("task", "seq"), name="event_seq_once")],
            },
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issuer", models.CharField(max_length=500)),
                ("subject", models.CharField(max_length=255)),
                (
                    "label",
                    models.CharField(
                        blank=True, help_text="What the provider called them. Only ever shown.", max_length=255
                    ),
                ),
                ("linked_at", models.DateTimeField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "identities",
                "constraints": [
                    models.UniqueConstraint(fields=("issuer", "subject"), name="identity_of_one_person"),
                    models.UniqueConstraint(fields=("issuer", "person"), name="one_identity_at_a_provider"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=32)),
                ("subject", models.CharField(max_length=64)),
                ("run_at", models.DateTimeField(db_index=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("last_error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField()),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="handoffs.task",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("task", "kind", "subject"), name="job_once")],
            },
        ),
        migrations.CreateModel(
            name="Look",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "handoff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="looks", to="handoffs.handoff"
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="looks",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="record",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="records",
                to="handoffs.run",
            ),
        ),
        # On SQLite this rebuilds a table, which creates every index so far. The rest must come after those, since the
        # planner takes the later of two indexes that look equally good.
        migrations.AddConstraint(
            model_name="look",
            constraint=models.UniqueConstraint(fields=("person", "handoff"), name="look_once"),
        ),
        migrations.AddConstraint(
            model_name="endpoint",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)), fields=("project", "key"), name="endpoint_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="trialclaim",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["running", "done"])),
                fields=("continuation",),
                name="one_standing_claim",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("task", "role"), name="one_live_run"
            ),
        ),
        migrations.AddConstraint(
            model_name="handoff",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status__in", ["pending", "approved"])),
                fields=("task", "role"),
                name="one_open_handoff",
            ),
        ),
    ]
