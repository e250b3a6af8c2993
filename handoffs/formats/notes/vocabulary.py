"""What people call each family in English, German, French, Spanish, Portuguese, Chinese and Japanese.

Case, accents, punctuation, a plural "s" and the filler words are ignored when these are matched.
"""

from handoffs.formats.notes.families import Family

FILLER_WORDS = """
    the a my our key main important critical hard current active open overall primary immediate exact suggested
    recommended recent recently relevant known technical working user already still list
    aktuell aktuelle aktueller aktuelles wichtige offene actuel actuelle actual atual principal principales importantes
"""

NAMES = {
    Family.GOAL: """
        goal, objective, mission, aim, task goal, project goal, session goal, original request, original task,
        request and intent, ziel, ziele, zielsetzung, objectif, but, objetivo,
        目标, 目標, 目的, 任务目标, 项目目标, 当前目标, ゴール""",
    Family.CURRENT_TASK: """
        task, assignment, task description, aufgabe, auftrag, tâche, tarea, tarefa,
        任务, 当前任务, 目前任務, タスク, 現在のタスク""",
    Family.CRITERIA: """
        criteria, criterion, acceptance criteria, success criteria, exit criteria, definition of done, done when,
        acceptance, akzeptanzkriterien, abnahmekriterien, erfolgskriterien, critères d'acceptation,
        critères de réussite, critères de succès, criterios de aceptación, criterios de éxito, critérios de aceitação,
        critérios de aceite, critérios de sucesso,
        验收标准, 完成标准, 成功标准, 受け入れ条件, 受け入れ基準, 完了条件""",
    Family.CONSTRAINTS: """
        constraint, rule, ground rule, standing rule, restriction, guardrail, invariant, non-negotiable,
        einschränkung, einschränkungen, randbedingungen, rahmenbedingungen, regeln, vorgaben, contrainte, règle,
        restricción, restricciones, regla, restrição, restrições, regra,
        约束, 约束条件, 約束條件, 限制, 限制条件, 规则, 規則, 制約, 制約事項, 制約条件, ルール""",
    Family.PROHIBITIONS: """
        do not, don't, do not do, what not to do, never, never do, must not, forbidden, verboten, interdit,
        à ne pas faire, prohibido, no hacer, proibido, não fazer, 禁止, 禁止事项, 禁止事項""",
    Family.OUT_OF_SCOPE: """
        out of scope, non-goal, nicht-ziele, hors périmètre, fuera de alcance, fora do escopo, 非目标, 対象外""",
    Family.DECISIONS: """
        decision, decisions made, decided, design decision, architecture decision, decision log, entscheidung,
        entscheidungen, décisions prises, decisiones, decisiones tomadas, decisão, decisões, decisões tomadas,
        决策, 决定, 关键决策, 技术决策, 決策, 決定, 決定事項""",
    Family.EVIDENCE: """
        evidence, finding, observation, observed, test result, measurement, verified fact, confirmed fact,
        what we found, what i found, befund, befunde, beobachtung, beobachtungen, belege, erkenntnisse,
        testergebnisse, constat, constatation, preuve, résultats des tests, evidencia, hallazgo, observación,
        observaciones, achado, constatações, 证据, 證據, 发现, 关键发现, 观察, 测试结果, 証拠, 調査結果, 判明したこと,
        テスト結果""",
    Family.HYPOTHESES: """
        hypothesis, hypotheses, theory, theories, guess, best guess, hunch, suspicion, suspect, suspected cause,
        possible cause, likely cause, hypothese, hypothesen, vermutung, vermutungen, hipótesis, sospecha, hipótese,
        suspeita, 假设, 假設, 猜测, 推测, 仮説, 推測""",
    Family.ASSUMPTIONS: "assumption, assumed, annahme, annahmen, supposition, supuesto, premissa, 前提, 仮定",
    Family.QUESTIONS: """
        question, unresolved question, unanswered question, outstanding question, decision needed, pending decision,
        open decision, frage, fragen, questions ouvertes, pregunta, preguntas abiertas, pergunta, perguntas em aberto,
        questões em aberto, 待确认, 待确认问题, 开放问题, 疑问, 質問, 未解決の質問, 確認事項""",
    Family.NEXT_CHECK: """
        next check, next test, next experiment, next action, first action, start here, resume here, nächste prüfung,
        nächster check, prochaine vérification, prochaine action, próxima comprobación, siguiente comprobación,
        próxima verificación, próxima verificação, próxima acción, próxima ação, 下一步检查, 下一项检查, 次の確認,
        次のチェック, 次のアクション""",
    Family.NEXT_STEPS: """
        next, next step, next up, up next, next task, next session, next time, what's next, what next, what to do next,
        next priority, next priorities, nächster schritt, nächste schritte, als nächstes, prochaine étape,
        étape suivante, próximo paso, siguiente paso, próximo passo, próxima etapa,
        下一步, 下一步计划, 下一步工作, 下一步行动, 后续步骤, 接下来,
        次のステップ, 次にやること, 次の作業, 次のタスク, 次回""",
    Family.OPEN_WORK: """
        todo, to do, to-dos, remaining, remaining work, remaining task, work remaining, pending, pending work,
        pending task, open work, open task, open item, outstanding, outstanding work, action item, follow-up, not done,
        not yet done, not started, unfinished, incomplete, what's left, what remains, left to do,
        what needs to be done, aufgaben, offen, offene punkte, zu erledigen, à faire, reste à faire, tâches restantes,
        pendiente, tareas pendientes, por hacer, pendência, pendente, tarefas pendentes, a fazer,
        待办, 待办事项, 待辦, 待开发, 待完成, 未完成, 剩余工作, 残タスク, 残作業, 未完了, やること""",
    Family.IN_PROGRESS: """
        in progress, work in progress, wip, doing, in arbeit, en cours, en curso, en progreso, em andamento,
        进行中, 進行中, 作業中""",
    Family.RUNNING: """
        running job, running process, running processes, running task, running agent, jobs running, still running,
        currently running, background job, background process, background processes, background task, in flight,
        laufende jobs, laufende prozesse, processus en cours, procesos en ejecución, trabajos en ejecución,
        processos em execução, 运行中的任务, 后台任务, 后台进程, 実行中のジョブ, 実行中のプロセス""",
    Family.BLOCKED: """
        blocker, blocked, blocked by, blocked on, waiting, waiting on, waiting for, blockiert, wartet auf, blocage,
        bloqué, bloqueo, bloqueado, bloqueio, 阻塞, 阻塞项, 阻碍, ブロッカー""",
    Family.DONE: """
        done, completed, complete, finished, fixed, resolved, shipped, accomplished, accomplishment, completed work,
        completed task, completed step, finished work, work done, work completed, what was done, what's done,
        what i did, what we did, recent change, changes made, erledigt, abgeschlossen, fertig, terminé, réalisé,
        ce qui a été fait, travail effectué, hecho, completado, realizado, trabajo realizado, feito, concluído,
        o que foi feito, 已完成, 完成, 已完成工作, 已完成的工作, 最近变更, 完了, 完了済み, 完了したこと, 完了した作業,
        完了タスク, 実施済み, 直近の変更点, 最近の変更""",
    Family.FILES: """
        file, dateien, fichier, archivo, archivos clave, arquivo, 文件, 关键文件, 相关文件, ファイル, 関連ファイル""",
    Family.FILES_CREATED: """
        files created, created file, new file, files added, neue dateien, fichiers créés, archivos creados,
        arquivos criados, 新增文件, 作成したファイル""",
    Family.FILES_CHANGED: """
        files modified, files changed, files touched, modified file, changed file, geänderte dateien,
        fichiers modifiés, archivos modificados, arquivos modificados, arquivos alterados, 修改的文件, 修改文件,
        変更ファイル, 変更したファイル""",
    Family.FAILED: """
        failed attempt, failed approach, failed approaches, tried and failed, what failed, what didn't work,
        what did not work, didn't work, did not work, dead end, ruled out, fehlversuche, fehlgeschlagene versuche,
        gescheiterte versuche, was nicht funktioniert hat, tentatives échouées, ce qui n'a pas marché,
        ce qui n'a pas fonctionné, intentos fallidos, lo que no funcionó, tentativas falhas, tentativas fracassadas,
        o que não funcionou, 失败的尝试, 失败尝试, 失败的方案, 失敗した試み, 失敗したこと, うまくいかなかったこと""",
    Family.TRIED: """
        tried, attempt, attempted, what i tried, what we tried, what was tried, things tried, approaches tried,
        versuche, tentative, intento, tentativa, 已尝试, 試したこと""",
    Family.SHELVED: """
        shelved, dropped, abandoned, cancelled, canceled, deferred, postponed, parked, on hold, rejected, won't do,
        won't fix, obsolete, superseded, verworfen, zurückgestellt, abandonné, reporté, annulé, descartado, pospuesto,
        cancelado, adiado, 搁置, 已搁置, 已放弃, 已取消, 保留, 見送り, 中止""",
    Family.LATER: """
        later, future, future work, future improvement, future enhancement, idea, backlog, nice to have, someday,
        später, ideen, plus tard, idée, mejoras futuras, melhorias futuras, 未来计划, 将来の改善""",
    Family.HISTORY: """
        history, session history, session log, work log, progress log, changelog, archive, previous session,
        earlier session, last session, verlauf, historique, historial, histórico, 历史, 历史记录, 履歴, 作業履歴""",
    Family.WHY: "why, rationale, reason, begründung, grund, pourquoi, raison, motivo, razón, razão, 理由, 原因",
    Family.BACKGROUND: """
        note, context, background, overview, summary, status, state, progress, reference, link, issue, risk, gotcha,
        trade-off, alternative, alternatives considered, lessons learned, notizen, hinweise, kontext, stand,
        zusammenfassung, contexte, état, résumé, remarque, nota, contexto, estado, resumen, resumo, observações,
        备注, 背景, 概述, 状态, 当前状态, メモ, 備考, 概要, 現状, 現在の状況""",
    Family.WRAPPER: "handoff, handover, root, item, li, ul, ol, p, div, details, html, body",
}

# Looked for inside longer headings, first match first. Goals, rules, questions and evidence are absent on
# purpose: "Version rules" or "Finding the config" must not turn their lines into requirements or facts.
CUES = (
    (Family.FAILED, r"\b(failed (attempt|approach)|dead end|did ?n[o]?t work\b)|失败的|失敗した"),
    (Family.SHELVED, r"\b(shelved|abandoned|cancell?ed|deferred|postponed|superseded|obsolete|on hold)\b|搁置|見送"),
    (Family.SHELVED, r"^(old|previous|earlier|original|rejected) (plan|next step|todo|approach)"),
    (Family.DONE, r"^(completed|finished|done|resolved)\b|\b(done|completed?|finished|fixed|resolved)$|已完成|完了済"),
    (
        Family.NEXT_STEPS,
        r"\bnext (step|action)\b|\bnachste schritte|\bprochaine etape|\bproximo pass?o\b|下一步|次のステップ",
    ),
    (Family.OPEN_WORK, r"\b(remaining|pending|outstanding) (work|task|item|step)\b|待办|残タスク"),
    (Family.DECISIONS, r"\w decision$"),
    (Family.FILES, r"^key file\b"),
)
# A cue beside one of these is a condition or a denial: "Not fixed", "Once done".
CUE_SPOILERS = (
    r"\b(not|isnt|never|auto|to|be|get|when|once|after|before|until|if|partly|partially|half|almost|nearly)\b"
)
