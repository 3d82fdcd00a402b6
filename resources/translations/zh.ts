<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name></name>
    <message>
        <source>&quot;checks&quot; is for preflight tools, which take only &quot;run&quot; and &quot;exit_codes&quot;.</source>
        <translation>“checks”用于预检工具，只能包含“run”和“exit_codes”。</translation>
    </message>
    <message>
        <source>&quot;{branch}&quot; was changed by something else at the same moment, so nothing was done.</source>
        <translation>“{branch}”恰好同时被其他程序改动，因此没有执行任何操作。</translation>
    </message>
    <message>
        <source>&quot;{host}&quot; is not a host. Write it like &quot;docs.python.org&quot; or &quot;*.python.org&quot;.</source>
        <translation>“{host}”不是主机名。请写成 &quot;docs.python.org&quot; 或 &quot;*.python.org&quot; 的形式。</translation>
    </message>
    <message>
        <source>&quot;{id}&quot; matches {count} conversations, but must match exactly one.</source>
        <translation>“{id}”对应 {count} 个对话，必须恰好对应一个。</translation>
    </message>
    <message>
        <source>&quot;{id}&quot; matches {count} held requests, but must match exactly one.</source>
        <translation>“{id}”对应 {count} 个暂缓的请求，必须恰好对应一个。</translation>
    </message>
    <message>
        <source>&quot;{name}&quot; is missing.</source>
        <translation>缺少“{name}”。</translation>
    </message>
    <message>
        <source>&quot;{name}&quot; is not a day. Use {days}.</source>
        <translation>“{name}”不是星期几。请使用 {days}。</translation>
    </message>
    <message>
        <source>&quot;{name}&quot; is not a time zone. Use a name like &quot;Asia/Shanghai&quot; or &quot;UTC&quot;.</source>
        <translation>“{name}”不是时区。请使用 &quot;Asia/Shanghai&quot; 或 &quot;UTC&quot; 这样的名称。</translation>
    </message>
    <message>
        <source>&quot;{path}&quot; is not a full path on this computer.</source>
        <translation>“{path}”不是本机上的完整路径。</translation>
    </message>
    <message>
        <source>&quot;{pattern}&quot; is not a valid regex: {error}.</source>
        <translation>“{pattern}”不是有效的正则表达式：{error}。</translation>
    </message>
    <message>
        <source>&quot;{text}&quot; could mean the day or the night. Write it like &quot;23:00-07:00&quot;.</source>
        <translation>“{text}”可能指白天，也可能指夜间。请写成 &quot;23:00-07:00&quot; 这样。</translation>
    </message>
    <message>
        <source>&quot;{text}&quot; does not say how often.</source>
        <translation>“{text}”没有说明多久一次。</translation>
    </message>
    <message>
        <source>&quot;{text}&quot; is not a date.</source>
        <translation>“{text}”不是日期。</translation>
    </message>
    <message>
        <source>&quot;{text}&quot; is not a number.</source>
        <translation>“{text}”不是数字。</translation>
    </message>
    <message>
        <source>&quot;{text}&quot; is not a range of hours. Write it like &quot;23:00-07:00&quot;.</source>
        <translation>“{text}”不是一个时间段。请写成 &quot;23:00-07:00&quot; 这样。</translation>
    </message>
    <message>
        <source>&quot;{text}&quot; is not a time range. Write it like &quot;09:00-12:00&quot;, on the 24-hour clock.</source>
        <translation>“{text}”不是时段。请按 24 小时制写成 &quot;09:00-12:00&quot;。</translation>
    </message>
    <message>
        <source>&quot;{text}&quot; is not a time.</source>
        <translation>“{text}”不是时间。</translation>
    </message>
    <message>
        <source>&quot;{text}&quot; starts when it ends. For the whole day, write &quot;00:00-24:00&quot;.</source>
        <translation>“{text}”的起止时间相同。全天请写成 &quot;00:00-24:00&quot;。</translation>
    </message>
    <message>
        <source>&quot;{title}&quot; builds on &quot;{parent}&quot;, and cannot be merged without it.</source>
        <translation>“{title}”以“{parent}”为基础，无法单独合并。</translation>
    </message>
    <message>
        <source>&quot;{title}&quot; conflicts in {files}.</source>
        <translation>“{title}”在 {files} 中有冲突。</translation>
    </message>
    <message>
        <source>&quot;{title}&quot; conflicts with {others} in {files}.</source>
        <translation>“{title}”与 {others} 在 {files} 中有冲突。</translation>
    </message>
    <message>
        <source>&quot;{title}&quot; merges, but then `{check}` fails.</source>
        <translation>“{title}”可以合并，但合并后 `{check}` 失败。</translation>
    </message>
    <message>
        <source>&quot;{title}&quot; needs edits that you have not committed.</source>
        <translation>“{title}”依赖你尚未提交的修改。</translation>
    </message>
    <message>
        <source>&quot;{title}&quot; still has conflict markers in {files}.</source>
        <translation>“{title}”在 {files} 中仍有冲突标记。</translation>
    </message>
    <message>
        <source>&quot;{title}&quot; was updated on top of {others}, and cannot be merged without that work.</source>
        <translation>“{title}”是在 {others} 之上更新的，没有那些改动就无法合并。</translation>
    </message>
    <message>
        <source>, </source>
        <translation>，</translation>
    </message>
    <message>
        <source>--base, --with-changes and --setup are for a task on a branch.</source>
        <translation>--base、--with-changes 和 --setup 只适用于在分支上运行的任务。</translation>
    </message>
    <message>
        <source>--env takes the name of a variable, not its value.</source>
        <translation>--env 需要的是变量名，不是它的值。</translation>
    </message>
    <message>
        <source>--force cannot be used with --all.</source>
        <translation>--force 不能与 --all 同用。</translation>
    </message>
    <message>
        <source>--json only makes the copy and describes it.</source>
        <translation>--json 只创建副本并描述它。</translation>
    </message>
    <message>
        <source>1 builds on work that cannot be merged.</source>
        <translation>1 个依赖无法合并的改动。</translation>
    </message>
    <message>
        <source>1 day</source>
        <translation>1 天</translation>
    </message>
    <message>
        <source>1 fails a check once merged.</source>
        <translation>1 个合并后检查失败。</translation>
    </message>
    <message>
        <source>1 file</source>
        <translation>1 个文件</translation>
    </message>
    <message>
        <source>1 has a conflict.</source>
        <translation>1 个有冲突。</translation>
    </message>
    <message>
        <source>1 hour</source>
        <translation>1 小时</translation>
    </message>
    <message>
        <source>1 merges cleanly and passes.</source>
        <translation>1 个可以顺利合并，且通过检查。</translation>
    </message>
    <message>
        <source>1 merges cleanly, but no check ran on it.</source>
        <translation>1 个可以顺利合并，但没有运行过检查。</translation>
    </message>
    <message>
        <source>1 minute</source>
        <translation>1 分钟</translation>
    </message>
    <message>
        <source>1 question</source>
        <translation>1 个提问</translation>
    </message>
    <message>
        <source>1 second</source>
        <translation>1 秒</translation>
    </message>
    <message>
        <source>1 task</source>
        <translation>1 个任务</translation>
    </message>
    <message>
        <source>1 warning</source>
        <translation>1 条警告</translation>
    </message>
    <message>
        <source>22:30, or in 2h</source>
        <translation>22:30，或 +2h</translation>
    </message>
    <message>
        <source>; </source>
        <translation>；</translation>
    </message>
    <message>
        <source>? is a file whose lines are not counted: binary, or too large.</source>
        <translation>? 表示未统计行数的文件：二进制或过大。</translation>
    </message>
    <message>
        <source>A background job was stopped before it finished: {commands}</source>
        <translation>后台命令尚未完成就被终止：{commands}</translation>
    </message>
    <message>
        <source>A binary file.</source>
        <translation>二进制文件。</translation>
    </message>
    <message>
        <source>A branch needs a git repository.</source>
        <translation>分支需要一个 git 仓库。</translation>
    </message>
    <message>
        <source>A branch needs git, which is not installed.</source>
        <translation>使用分支需要 git，但它尚未安装。</translation>
    </message>
    <message>
        <source>A budget counts $1 as ¥{rate}.</source>
        <translation>预算按 $1 = ¥{rate} 折算。</translation>
    </message>
    <message>
        <source>A check needs {program}, which is not installed.</source>
        <translation>有一项检查需要 {program}，但它没有安装。</translation>
    </message>
    <message>
        <source>A check needs {program}, which is not installed. Install it, or correct the check.</source>
        <translation>某项检查需要 {program}，但它尚未安装。请安装它，或更正该检查。</translation>
    </message>
    <message>
        <source>A command that matches one of these is refused. For example: alembic downgrade</source>
        <translation>与其中任意一条匹配的命令都会被拒绝。例如：alembic downgrade</translation>
    </message>
    <message>
        <source>A command that must pass on the finished work, such as your tests, goes in an [[acceptance]] table: a line [[acceptance]], and below it run = &quot;pytest -q&quot;.</source>
        <translation>任务完成后必须通过的命令（例如测试）应写在 [[acceptance]] 表中：先写一行 [[acceptance]]，再在下一行写 run = &quot;pytest -q&quot;。</translation>
    </message>
    <message>
        <source>A commit message has at most {limit} characters.</source>
        <translation>提交说明最多 {limit} 个字符。</translation>
    </message>
    <message>
        <source>A conversation stays in the folder where it began, so it cannot move to a branch.</source>
        <translation>对话只能留在它开始时的文件夹中，因此不能移到分支上。</translation>
    </message>
    <message>
        <source>A copy of {folder} needs {needed} MB, and the disk has {free} MB free.</source>
        <translation>{folder} 的副本需要 {needed} MB，而磁盘只剩 {free} MB。</translation>
    </message>
    <message>
        <source>A forbidden rule needs either &quot;pattern&quot; or &quot;path&quot;, and not both.</source>
        <translation>一条禁止规则需要“pattern”或“path”，且只能有其中一个。</translation>
    </message>
    <message>
        <source>A host, a local port or a path</source>
        <translation>主机、本机端口或路径</translation>
    </message>
    <message>
        <source>A key is stored in the system&apos;s keyring.</source>
        <translation>密钥已保存在系统的密钥环中。</translation>
    </message>
    <message>
        <source>A list needs a folder.</source>
        <translation>任务清单需要一个文件夹。</translation>
    </message>
    <message>
        <source>A local server</source>
        <translation>本地服务器</translation>
    </message>
    <message>
        <source>A model will give a second opinion before it counts as done.</source>
        <translation>完成之前，会由一个模型给出第二意见。</translation>
    </message>
    <message>
        <source>A model&apos;s opinion of the earlier work: it found nothing wrong</source>
        <translation>模型对先前成果的意见：没有发现问题</translation>
    </message>
    <message>
        <source>A model&apos;s opinion: it found nothing wrong</source>
        <translation>模型的意见：没有发现问题</translation>
    </message>
    <message>
        <source>A model&apos;s opinion: it found problems, which were sent to the agent once</source>
        <translation>模型的意见：发现了问题，已发给智能体一次</translation>
    </message>
    <message>
        <source>A model&apos;s opinion: it saw only the start of a long diff, and found nothing wrong there</source>
        <translation>模型的意见：改动太长，它只看了开头部分，其中没有发现问题</translation>
    </message>
    <message>
        <source>A new note, such as: Never edit generated files</source>
        <translation>新备注，例如：不要修改生成的文件</translation>
    </message>
    <message>
        <source>A new one per task</source>
        <translation>为每个任务新建一个空文件夹</translation>
    </message>
    <message>
        <source>A new report is ready</source>
        <translation>有新的报告</translation>
    </message>
    <message>
        <source>A note has at most {limit} characters.</source>
        <translation>一条备注最多 {limit} 个字符。</translation>
    </message>
    <message>
        <source>A path starts with /, ~ or a dot.</source>
        <translation>路径以 /、~ 或点号开头。</translation>
    </message>
    <message>
        <source>A pattern of files to copy is not valid: {error}.</source>
        <translation>要复制的文件的匹配模式无效：{error}。</translation>
    </message>
    <message>
        <source>A pattern under exclude is not valid: {error}.</source>
        <translation>exclude 下有一个模式无效：{error}。</translation>
    </message>
    <message>
        <source>A project has at most {limit} notes.</source>
        <translation>一个项目最多 {limit} 条备注。</translation>
    </message>
    <message>
        <source>A pull request needs a title of at most {limit} characters.</source>
        <translation>拉取请求需要一个不超过 {limit} 个字符的标题。</translation>
    </message>
    <message>
        <source>A pull request&apos;s description has at most {limit} characters.</source>
        <translation>拉取请求的描述最多 {limit} 个字符。</translation>
    </message>
    <message>
        <source>A regex per line</source>
        <translation>每行一个正则表达式</translation>
    </message>
    <message>
        <source>A routine adds a new task on each evening that you choose. It skips an evening if its last task is unfinished or not yet reviewed.</source>
        <translation>例行任务会在你选定的每个傍晚添加一个新任务。如果上一个任务尚未结束或尚未审阅，则跳过这一次。</translation>
    </message>
    <message>
        <source>A routine cannot become a list.</source>
        <translation>例行任务不能改成清单。</translation>
    </message>
    <message>
        <source>A routine was paused</source>
        <translation>一个例行任务已暂停</translation>
    </message>
    <message>
        <source>A second opinion, from a model</source>
        <translation>模型给出的第二意见</translation>
    </message>
    <message>
        <source>A shell task has no agent to send a second opinion to.</source>
        <translation>shell 任务没有智能体，无法接收第二意见。</translation>
    </message>
    <message>
        <source>A shell task has no conversation.</source>
        <translation>shell 任务没有对话。</translation>
    </message>
    <message>
        <source>A small window that you can drop text on, if your tray does not support drag and drop.</source>
        <translation>一个可以拖入文本的小窗口，适用于托盘不支持拖放的桌面。</translation>
    </message>
    <message>
        <source>A task can change files outside its folder.</source>
        <translation>任务可以改动其文件夹之外的文件。</translation>
    </message>
    <message>
        <source>A task can have at most {limit} attachments.</source>
        <translation>一个任务最多带 {limit} 个附件。</translation>
    </message>
    <message>
        <source>A task can reach any host.</source>
        <translation>任务可以访问任何主机。</translation>
    </message>
    <message>
        <source>A task can reach the services on this computer.</source>
        <translation>任务可以访问本机上的服务。</translation>
    </message>
    <message>
        <source>A task can read all your files.</source>
        <translation>任务可以读取你的所有文件。</translation>
    </message>
    <message>
        <source>A task cannot become a list, a routine or several tries.</source>
        <translation>一个任务不能改成列表、例行任务或多次尝试。</translation>
    </message>
    <message>
        <source>A task could not finish</source>
        <translation>有任务没能完成</translation>
    </message>
    <message>
        <source>A task does not start until nothing in its folder has been edited for this long.</source>
        <translation>文件夹中的文件在这段时间内无人编辑，任务才会开始。</translation>
    </message>
    <message>
        <source>A task has a question</source>
        <translation>有任务向你提问</translation>
    </message>
    <message>
        <source>A task has failed</source>
        <translation>有任务失败</translation>
    </message>
    <message>
        <source>A task is blocked</source>
        <translation>有任务受阻</translation>
    </message>
    <message>
        <source>A task needs one prompt.</source>
        <translation>一个任务需要且只需要一段提示词。</translation>
    </message>
    <message>
        <source>A task on a branch has commits instead of snapshots.</source>
        <translation>分支上的任务用提交代替快照。</translation>
    </message>
    <message>
        <source>A task&apos;s attachments can be at most {limit} MB in all.</source>
        <translation>一个任务的附件总共不能超过 {limit} MB。</translation>
    </message>
    <message>
        <source>A web page (HTML) came in place of an answer.</source>
        <translation>收到的是网页（HTML）而不是回答。</translation>
    </message>
    <message>
        <source>A web page (HTML) came in place of an answer: &quot;{title}&quot;.</source>
        <translation>收到的是网页（HTML）而不是回答：“{title}”。</translation>
    </message>
    <message>
        <source>A {operation} is in progress in {folder}.</source>
        <translation>{folder} 中正在进行 {operation}。</translation>
    </message>
    <message>
        <source>API key</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>API key for {provider}</source>
        <translation>{provider} 的 API 密钥</translation>
    </message>
    <message>
        <source>About {low}</source>
        <translation>约 {low}</translation>
    </message>
    <message>
        <source>About {low} to {high}</source>
        <translation>约 {low} 至 {high}</translation>
    </message>
    <message>
        <source>Accept</source>
        <translation>接受</translation>
    </message>
    <message>
        <source>Accept all</source>
        <translation>全部接受</translation>
    </message>
    <message>
        <source>Accept and next</source>
        <translation>接受并看下一个</translation>
    </message>
    <message>
        <source>Accept it anyway?</source>
        <translation>仍要接受吗？</translation>
    </message>
    <message>
        <source>Accept them all?</source>
        <translation>全部接受吗？</translation>
    </message>
    <message>
        <source>Accept them together: nightshift accept {ids}</source>
        <translation>请一起接受：nightshift accept {ids}</translation>
    </message>
    <message>
        <source>Accepted</source>
        <translation>已接受</translation>
    </message>
    <message>
        <source>Accepted changes: {count}, for {cost}, which is {each} each</source>
        <translation>接受的改动：{count} 项，共 {cost}，平均每项 {each}</translation>
    </message>
    <message>
        <source>Accepting merges the work as one commit, with this message.</source>
        <translation>接受时，改动将合并为一个提交，并使用这条说明。</translation>
    </message>
    <message>
        <source>Activity</source>
        <translation>动态</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Add a new one instead.</source>
        <translation>请另外添加一个。</translation>
    </message>
    <message>
        <source>Add a provider</source>
        <translation>添加服务商</translation>
    </message>
    <message>
        <source>Add a provider…</source>
        <translation>添加服务商…</translation>
    </message>
    <message>
        <source>Add a task</source>
        <translation>添加任务</translation>
    </message>
    <message>
        <source>Add a task…</source>
        <translation>添加任务…</translation>
    </message>
    <message>
        <source>Add it in parts.</source>
        <translation>请分几次添加。</translation>
    </message>
    <message>
        <source>Add it to the request.</source>
        <translation>请把它加到请求中。</translation>
    </message>
    <message>
        <source>Add it without a key</source>
        <translation>先添加，不填密钥</translation>
    </message>
    <message>
        <source>Add it without flex.</source>
        <translation>添加时请不要选 flex。</translation>
    </message>
    <message>
        <source>Add it.</source>
        <translation>请补上。</translation>
    </message>
    <message>
        <source>Add one with `git remote add origin ADDRESS`.</source>
        <translation>请用 `git remote add origin 地址` 添加一个。</translation>
    </message>
    <message>
        <source>Add tests for untested code</source>
        <translation>为没有测试的代码补测试</translation>
    </message>
    <message>
        <source>Add the task in the project&apos;s folder, or name that with --cwd.</source>
        <translation>请在项目文件夹中添加任务，或用 --cwd 指定该文件夹。</translation>
    </message>
    <message>
        <source>Add to queue</source>
        <translation>加入队列</translation>
    </message>
    <message>
        <source>Add to the branch</source>
        <translation>加入分支</translation>
    </message>
    <message>
        <source>Add your first task</source>
        <translation>添加第一个任务</translation>
    </message>
    <message>
        <source>Add {count} tasks</source>
        <translation>添加 {count} 个任务</translation>
    </message>
    <message>
        <source>Added to {branch}.</source>
        <translation>已加入 {branch}。</translation>
    </message>
    <message>
        <source>Added, but not in any snapshot: {path} ({reason})</source>
        <translation>已新增，但不在任何快照中：{path}（{reason}）</translation>
    </message>
    <message>
        <source>Address for notices</source>
        <translation>通知地址</translation>
    </message>
    <message>
        <source>After</source>
        <translation>前置任务</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>Agents on a branch, if possible</source>
        <translation>智能体尽可能在分支上工作</translation>
    </message>
    <message>
        <source>Agree</source>
        <translation>同意</translation>
    </message>
    <message>
        <source>Alibaba Model Studio</source>
        <translation>阿里云百炼</translation>
    </message>
    <message>
        <source>All tasks so far</source>
        <translation>迄今所有任务</translation>
    </message>
    <message>
        <source>Allow</source>
        <translation>允许</translation>
    </message>
    <message>
        <source>Allow for this project and run again</source>
        <translation>在此项目中允许并重新运行</translation>
    </message>
    <message>
        <source>Allow running a task now</source>
        <translation>允许立即运行任务</translation>
    </message>
    <message>
        <source>Allow user namespaces: in a container, with its options; elsewhere, with sysctl.</source>
        <translation>请允许用户命名空间：在容器中通过容器选项，其他情况下通过 sysctl。</translation>
    </message>
    <message>
        <source>Allow what it needs with `nightshift allow`.</source>
        <translation>请用 `nightshift allow` 允许它需要的内容。</translation>
    </message>
    <message>
        <source>Allow what the sandbox refused?</source>
        <translation>允许沙箱拒绝的内容？</translation>
    </message>
    <message>
        <source>Allowed everywhere</source>
        <translation>在所有项目中允许</translation>
    </message>
    <message>
        <source>Allowed in {project}</source>
        <translation>在 {project} 中允许</translation>
    </message>
    <message>
        <source>Allowed with a warning</source>
        <translation>已放行但有警告</translation>
    </message>
    <message>
        <source>Already fails before the task starts: {check}</source>
        <translation>任务开始前就已失败：{check}</translation>
    </message>
    <message>
        <source>Also, in {currency}: cost {cost}, saved {saved}</source>
        <translation>另以 {currency} 计：费用 {cost}，节省 {saved}</translation>
    </message>
    <message>
        <source>An Apprise URL, such as ntfy://my-topic</source>
        <translation>Apprise URL，例如 ntfy://my-topic</translation>
    </message>
    <message>
        <source>An earlier commit on its branch has what looks like a key or a token, so its commits are squashed when it is accepted or published.</source>
        <translation>它的分支上较早的提交里有疑似密钥或令牌的内容，因此接受或发布时会把它的提交压缩为一个。</translation>
    </message>
    <message>
        <source>Another Nightshift command is working in this folder.</source>
        <translation>另一条 Nightshift 命令正在这个文件夹中工作。</translation>
    </message>
    <message>
        <source>Another program has locked {path}.</source>
        <translation>另一个程序锁定了 {path}。</translation>
    </message>
    <message>
        <source>Another try of this task, {id}, was accepted.</source>
        <translation>此任务的另一次尝试 {id} 已被接受。</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>Answer with an error</source>
        <translation>返回错误</translation>
    </message>
    <message>
        <source>Answered</source>
        <translation>已回复</translation>
    </message>
    <message>
        <source>Anthropic-style URL</source>
        <translation>Anthropic 格式的 URL</translation>
    </message>
    <message>
        <source>Any command, with the stored key</source>
        <translation>任意命令，使用已保存的密钥</translation>
    </message>
    <message>
        <source>Any time, or such as 23:00-07:00</source>
        <translation>不限，或如 23:00-07:00</translation>
    </message>
    <message>
        <source>AppArmor blocks bubblewrap. To let it run: `{command}`</source>
        <translation>AppArmor 阻止了 bubblewrap。要放行，请运行：`{command}`</translation>
    </message>
    <message>
        <source>Apprise could not be started.</source>
        <translation>无法启动 Apprise。</translation>
    </message>
    <message>
        <source>As one task</source>
        <translation>作为一个任务</translation>
    </message>
    <message>
        <source>As the contract says</source>
        <translation>按契约处理</translation>
    </message>
    <message>
        <source>As {count} tasks</source>
        <translation>拆成 {count} 个任务</translation>
    </message>
    <message>
        <source>Ask for 1 to {most} lines, from line 1 or later.</source>
        <translation>请从第 1 行或之后开始，请求 1 到 {most} 行。</translation>
    </message>
    <message>
        <source>Ask for the flex tier</source>
        <translation>请求 flex 档</translation>
    </message>
    <message>
        <source>Asking for a second opinion.</source>
        <translation>正在征求第二意见。</translation>
    </message>
    <message>
        <source>Asking the agent…</source>
        <translation>正在询问智能体…</translation>
    </message>
    <message>
        <source>Asking {provider}…</source>
        <translation>正在询问 {provider}…</translation>
    </message>
    <message>
        <source>Attach files</source>
        <translation>添加附件</translation>
    </message>
    <message>
        <source>Attach the files in it, or name it in the prompt.</source>
        <translation>请附上其中的文件，或在提示词里写明它的位置。</translation>
    </message>
    <message>
        <source>Attach…</source>
        <translation>附件…</translation>
    </message>
    <message>
        <source>Attempts</source>
        <translation>运行记录</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>返回</translation>
    </message>
    <message>
        <source>Back in review</source>
        <translation>已回到待审阅</translation>
    </message>
    <message>
        <source>Balance: {balance}</source>
        <translation>余额：{balance}</translation>
    </message>
    <message>
        <source>Best of {count}</source>
        <translation>{count} 选 1</translation>
    </message>
    <message>
        <source>Binary file: {old} → {new} bytes.</source>
        <translation>二进制文件：{old} → {new} 字节。</translation>
    </message>
    <message>
        <source>Branches need git 2.38 or newer, so these tasks work in place.</source>
        <translation>分支需要 git 2.38 或更新的版本，因此这些任务将原地进行。</translation>
    </message>
    <message>
        <source>Brief for {id}, in {folder}</source>
        <translation>{id} 的简报，位于 {folder}</translation>
    </message>
    <message>
        <source>Bring it back with `nightshift restore {id}`.</source>
        <translation>可用 `nightshift restore {id}` 恢复。</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Budget</source>
        <translation>预算</translation>
    </message>
    <message>
        <source>Budget for each, in {currency}</source>
        <translation>每个任务的预算（{currency}）</translation>
    </message>
    <message>
        <source>Budget per task</source>
        <translation>单个任务的预算</translation>
    </message>
    <message>
        <source>Budget: {amount}</source>
        <translation>预算：{amount}</translation>
    </message>
    <message>
        <source>Budget: {budget}</source>
        <translation>预算：{budget}</translation>
    </message>
    <message>
        <source>Builds on work that cannot be merged</source>
        <translation>所依赖的改动无法合并</translation>
    </message>
    <message>
        <source>By a model</source>
        <translation>由模型复核</translation>
    </message>
    <message>
        <source>By day</source>
        <translation>按日</translation>
    </message>
    <message>
        <source>By the provider&apos;s URL</source>
        <translation>按服务商的 URL</translation>
    </message>
    <message>
        <source>Cache read</source>
        <translation>缓存读取</translation>
    </message>
    <message>
        <source>Cached</source>
        <translation>缓存读取</translation>
    </message>
    <message>
        <source>Cancel it instead.</source>
        <translation>请改为取消它。</translation>
    </message>
    <message>
        <source>Cancel task</source>
        <translation>取消任务</translation>
    </message>
    <message>
        <source>Cancel the running task?</source>
        <translation>取消正在运行的任务吗？</translation>
    </message>
    <message>
        <source>Cancel {count}</source>
        <translation>取消 {count} 个</translation>
    </message>
    <message>
        <source>Change it in Windows&apos; settings.</source>
        <translation>请在 Windows 的设置中修改。</translation>
    </message>
    <message>
        <source>Change queue.hours or the tariff, or run the tasks now.</source>
        <translation>请修改 queue.hours 或资费，或立即运行这些任务。</translation>
    </message>
    <message>
        <source>Change that task first: `nightshift edit {id} {option}`.</source>
        <translation>请先修改那个任务：`nightshift edit {id} {option}`。</translation>
    </message>
    <message>
        <source>Change to another.</source>
        <translation>请切换到其他文件夹。</translation>
    </message>
    <message>
        <source>Changed, possibly not by the task: {path}</source>
        <translation>有改动，但可能不是任务改的：{path}</translation>
    </message>
    <message>
        <source>Changes</source>
        <translation>改动</translation>
    </message>
    <message>
        <source>Changes undone: {files}</source>
        <translation>已撤销的改动：{files}</translation>
    </message>
    <message>
        <source>Check: {run}</source>
        <translation>检查：{run}</translation>
    </message>
    <message>
        <source>Checks</source>
        <translation>检查</translation>
    </message>
    <message>
        <source>Checks from nightshift.toml: {checks}</source>
        <translation>nightshift.toml 中的检查：{checks}</translation>
    </message>
    <message>
        <source>Checks that must pass</source>
        <translation>必须通过的检查</translation>
    </message>
    <message>
        <source>Checks, one per line, to replace the current ones</source>
        <translation>检查，每行一条，将替换原有的检查</translation>
    </message>
    <message>
        <source>Checks: {checks}</source>
        <translation>检查：{checks}</translation>
    </message>
    <message>
        <source>Cherry-pick them onto {branch}, then remove them from the copy.</source>
        <translation>请把它们 cherry-pick 到 {branch}，再从副本中删除。</translation>
    </message>
    <message>
        <source>Choose a folder</source>
        <translation>选择文件夹</translation>
    </message>
    <message>
        <source>Choose a preset, or give the URLs. One of the two is enough.</source>
        <translation>选择一个预设，或填写 URL。两个 URL 填一个即可。</translation>
    </message>
    <message>
        <source>Choose a request to release or reject.</source>
        <translation>选择一个请求来放行或拒绝。</translation>
    </message>
    <message>
        <source>Choose a smaller folder, or list large folders under [snapshot] exclude.</source>
        <translation>请选择更小的文件夹，或把大文件夹列在 [snapshot] exclude 下。</translation>
    </message>
    <message>
        <source>Choose a task that does not come after it.</source>
        <translation>请选择不排在它之后的任务。</translation>
    </message>
    <message>
        <source>Choose another agent or provider.</source>
        <translation>请换一个智能体或服务商。</translation>
    </message>
    <message>
        <source>Choose another folder.</source>
        <translation>请选择其他文件夹。</translation>
    </message>
    <message>
        <source>Choose automatically</source>
        <translation>自动选择</translation>
    </message>
    <message>
        <source>Choose one for the task, or set its model in config.toml.</source>
        <translation>请为任务选择模型，或在 config.toml 中设置它的 model。</translation>
    </message>
    <message>
        <source>Choose the project&apos;s folder.</source>
        <translation>请选择项目文件夹。</translation>
    </message>
    <message>
        <source>Choose “Add a task…”, and paste it there.</source>
        <translation>请选择“添加任务…”，然后粘贴。</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>选择…</translation>
    </message>
    <message>
        <source>Click here: {choice}</source>
        <translation>点击此处：{choice}</translation>
    </message>
    <message>
        <source>Client</source>
        <translation>客户端</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Close it there.</source>
        <translation>请在那里关闭。</translation>
    </message>
    <message>
        <source>Close it with `brief --close`.</source>
        <translation>请用 `brief --close` 结束它。</translation>
    </message>
    <message>
        <source>Close that program and try again.</source>
        <translation>请关闭那个程序后重试。</translation>
    </message>
    <message>
        <source>Comment on this line</source>
        <translation>评论这一行</translation>
    </message>
    <message>
        <source>Comment on this line. It is sent with your reply.</source>
        <translation>评论这一行。评论会随回复一起发送。</translation>
    </message>
    <message>
        <source>Commit message</source>
        <translation>提交说明</translation>
    </message>
    <message>
        <source>Commit message…</source>
        <translation>提交说明…</translation>
    </message>
    <message>
        <source>Commit or stash them, and try again.</source>
        <translation>请先提交或贮藏（stash）它们，然后重试。</translation>
    </message>
    <message>
        <source>Commit the edits that it needs, and try again.</source>
        <translation>请先提交它所需的修改，然后重试。</translation>
    </message>
    <message>
        <source>Commit the folder, or run the task in place.</source>
        <translation>请提交该文件夹，或让任务原地运行。</translation>
    </message>
    <message>
        <source>Commit them there to include them, or delete them.</source>
        <translation>在那里提交即可一并合并，或者删除它们。</translation>
    </message>
    <message>
        <source>Commit them, or add the task without --with-changes.</source>
        <translation>请提交它们，或在添加任务时不用 --with-changes。</translation>
    </message>
    <message>
        <source>Commits</source>
        <translation>提交</translation>
    </message>
    <message>
        <source>Commits made here are added to {branch}, and the checks run again.</source>
        <translation>在这里所做的提交会加入 {branch}，并重新运行检查。</translation>
    </message>
    <message>
        <source>Commits made here are not added to any branch. To correct a task, try it on its own.</source>
        <translation>在这里所做的提交不会加入任何分支。要修正某个任务，请单独试用它。</translation>
    </message>
    <message>
        <source>Commits that could not be stored on its branch are kept in {folder}.</source>
        <translation>无法保存到其分支上的提交保留在 {folder}。</translation>
    </message>
    <message>
        <source>Compare the docs with the code</source>
        <translation>对照代码核对文档</translation>
    </message>
    <message>
        <source>Completed.</source>
        <translation>已完成。</translation>
    </message>
    <message>
        <source>Conflicts with other work</source>
        <translation>与其他改动冲突</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Connection to {provider}</source>
        <translation>与 {provider} 的连接</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Continue a conversation…</source>
        <translation>继续一个对话…</translation>
    </message>
    <message>
        <source>Continue it in place, or start a new task.</source>
        <translation>请原地继续它，或新建一个任务。</translation>
    </message>
    <message>
        <source>Conversation</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>已复制</translation>
    </message>
    <message>
        <source>Copied: {client}</source>
        <translation>已复制：{client}</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Copy it again from your account, or make a new one.</source>
        <translation>请从你的账户重新复制，或新建一个。</translation>
    </message>
    <message>
        <source>Copy it again, without the text around it.</source>
        <translation>请重新复制，不要带上前后的文字。</translation>
    </message>
    <message>
        <source>Copy the address into your browser.</source>
        <translation>请把地址复制到浏览器中。</translation>
    </message>
    <message>
        <source>Copy the lines for {client}</source>
        <translation>复制 {client} 的配置</translation>
    </message>
    <message>
        <source>Copy the text of a task first.</source>
        <translation>请先复制任务的文本。</translation>
    </message>
    <message>
        <source>Correct it and try again.</source>
        <translation>请改正后重试。</translation>
    </message>
    <message>
        <source>Correct its name or its value.</source>
        <translation>请更正变量名或变量值。</translation>
    </message>
    <message>
        <source>Correct its spelling, or leave it out.</source>
        <translation>请更正拼写，或将其去掉。</translation>
    </message>
    <message>
        <source>Correct that line; quotes, commas and = must be the plain ASCII ones.</source>
        <translation>请改正那一行；引号、逗号和等号必须是半角的。</translation>
    </message>
    <message>
        <source>Correct that line; text goes in quotes.</source>
        <translation>请改正那一行；文本要放在引号中。</translation>
    </message>
    <message>
        <source>Correct the agent&apos;s command or settings.</source>
        <translation>请更正智能体的命令或设置。</translation>
    </message>
    <message>
        <source>Correct the check or the setup command, or the work will not be tested.</source>
        <translation>请更正检查或准备命令，否则任务的改动得不到测试。</translation>
    </message>
    <message>
        <source>Correct the path.</source>
        <translation>请更正路径。</translation>
    </message>
    <message>
        <source>Cost</source>
        <translation>费用</translation>
    </message>
    <message>
        <source>Cost unknown, as it was for the earlier tasks</source>
        <translation>费用未知，此前的任务也是如此</translation>
    </message>
    <message>
        <source>Cost, in {currency}</source>
        <translation>费用（{currency}）</translation>
    </message>
    <message>
        <source>Cost: {cost}</source>
        <translation>费用：{cost}</translation>
    </message>
    <message>
        <source>Cost: {cost}, saved {saved}</source>
        <translation>费用：{cost}，节省 {saved}</translation>
    </message>
    <message>
        <source>Create it, or give the full path of another.</source>
        <translation>请创建它，或给出另一个文件夹的完整路径。</translation>
    </message>
    <message>
        <source>Currency</source>
        <translation>货币</translation>
    </message>
    <message>
        <source>Custom</source>
        <translation>自定义</translation>
    </message>
    <message>
        <source>Daily budget</source>
        <translation>每日预算</translation>
    </message>
    <message>
        <source>Daily budget: {spent} of {limit} used</source>
        <translation>每日预算：已用 {spent} / {limit}</translation>
    </message>
    <message>
        <source>Date</source>
        <translation>日期</translation>
    </message>
    <message>
        <source>Days to keep finished tasks</source>
        <translation>已结束任务的保留天数</translation>
    </message>
    <message>
        <source>Days with a peak</source>
        <translation>有高峰的日子</translation>
    </message>
    <message>
        <source>Deal with that task first.</source>
        <translation>请先处理那个任务。</translation>
    </message>
    <message>
        <source>Default ({name})</source>
        <translation>默认（{name}）</translation>
    </message>
    <message>
        <source>Default agent</source>
        <translation>默认智能体</translation>
    </message>
    <message>
        <source>Default folder</source>
        <translation>默认文件夹</translation>
    </message>
    <message>
        <source>Default model</source>
        <translation>默认模型</translation>
    </message>
    <message>
        <source>Default provider</source>
        <translation>默认服务商</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Delete it, and add the addresses again.</source>
        <translation>请删除它，再重新添加地址。</translation>
    </message>
    <message>
        <source>Delete key</source>
        <translation>删除密钥</translation>
    </message>
    <message>
        <source>Delete the key?</source>
        <translation>删除密钥吗？</translation>
    </message>
    <message>
        <source>Deleted, and not in any snapshot: {path}</source>
        <translation>已删除，且不在任何快照中：{path}</translation>
    </message>
    <message>
        <source>Description</source>
        <translation>描述</translation>
    </message>
    <message>
        <source>Desktop</source>
        <translation>桌面</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Did you mean &quot;{close}&quot;?</source>
        <translation>是否想用“{close}”？</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>丢弃</translation>
    </message>
    <message>
        <source>Discarded</source>
        <translation>已丢弃</translation>
    </message>
    <message>
        <source>Discarded or failed tasks: {count}, for {cost}</source>
        <translation>丢弃或失败的任务：{count} 个，共 {cost}</translation>
    </message>
    <message>
        <source>Discarded or failed tasks: {count}, for {cost}. With those, each accepted change cost {each}</source>
        <translation>丢弃或失败的任务：{count} 个，共 {cost}。算上这些，每项接受的改动花费 {each}</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>知道了</translation>
    </message>
    <message>
        <source>Drop one file or folder at a time.</source>
        <translation>请一次只拖入一个文件或文件夹。</translation>
    </message>
    <message>
        <source>Drop pad</source>
        <translation>拖放板</translation>
    </message>
    <message>
        <source>Drop text here to queue it in Nightshift. Drag the pad to move it.</source>
        <translation>把文本拖到这里，即可加入 Nightshift 队列。拖动拖放板可移动它。</translation>
    </message>
    <message>
        <source>Duplicate</source>
        <translation>复制任务</translation>
    </message>
    <message>
        <source>Duplicate it instead.</source>
        <translation>请改为复制它。</translation>
    </message>
    <message>
        <source>Each finished task appears here with its answer, checks and changes, for you to decide.</source>
        <translation>每个结束的任务都会连同回答、检查和改动出现在这里，由你决定。</translation>
    </message>
    <message>
        <source>Each try needs its own branch, so tries cannot work in place.</source>
        <translation>每次尝试都需要自己的分支，因此不能原地进行。</translation>
    </message>
    <message>
        <source>Earlier messages: {count}</source>
        <translation>更早的消息：{count} 条</translation>
    </message>
    <message>
        <source>Earlier steps: {count}</source>
        <translation>更早的步骤：{count} 个</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Edit it instead.</source>
        <translation>请直接编辑它。</translation>
    </message>
    <message>
        <source>Edit or remove them first.</source>
        <translation>请先编辑或移除它们。</translation>
    </message>
    <message>
        <source>Edit them to add one, such as the project&apos;s tests.</source>
        <translation>请编辑它们并加上检查，例如项目的测试。</translation>
    </message>
    <message>
        <source>Edit {count} tasks</source>
        <translation>编辑 {count} 个任务</translation>
    </message>
    <message>
        <source>Edit {count}…</source>
        <translation>编辑 {count} 个…</translation>
    </message>
    <message>
        <source>Editing task</source>
        <translation>正在编辑任务</translation>
    </message>
    <message>
        <source>Editing the routine</source>
        <translation>正在编辑例行任务</translation>
    </message>
    <message>
        <source>Editor</source>
        <translation>编辑器</translation>
    </message>
    <message>
        <source>End only what this task started, by its process id or with `kill $!`.</source>
        <translation>只能结束本任务启动的进程：请用进程号或 `kill $!`。</translation>
    </message>
    <message>
        <source>Enter it in Settings, run `nightshift key set {provider}`, or set {variable}.</source>
        <translation>请在设置中输入，或运行 `nightshift key set {provider}`，或设置 {variable}。</translation>
    </message>
    <message>
        <source>Environment variable for the key</source>
        <translation>存放密钥的环境变量</translation>
    </message>
    <message>
        <source>Estimated from {count} of your finished tasks.</source>
        <translation>根据你已结束的 {count} 个任务估算。</translation>
    </message>
    <message>
        <source>Every later task in {project} is given these notes.</source>
        <translation>{project} 之后的每个任务都会收到这些备注。</translation>
    </message>
    <message>
        <source>Every model</source>
        <translation>所有模型</translation>
    </message>
    <message>
        <source>Every night</source>
        <translation>每晚</translation>
    </message>
    <message>
        <source>Every task in this project will be able to reach these. Settings lists them, under Sandbox.</source>
        <translation>此项目的所有任务都将可以访问这些内容。可在设置的“沙箱”页中查看。</translation>
    </message>
    <message>
        <source>Every week</source>
        <translation>每周</translation>
    </message>
    <message>
        <source>Every weekday</source>
        <translation>每个工作日</translation>
    </message>
    <message>
        <source>Every {days}</source>
        <translation>每{days}</translation>
    </message>
    <message>
        <source>Evidence</source>
        <translation>证据</translation>
    </message>
    <message>
        <source>Exclude their folder as a whole under [snapshot], or have the task work on a branch.</source>
        <translation>请在 [snapshot] 下排除它们所在的整个文件夹，或让任务在分支上工作。</translation>
    </message>
    <message>
        <source>Export it, and give --env its name without a $.</source>
        <translation>先导出它，再把不带 $ 的名字交给 --env。</translation>
    </message>
    <message>
        <source>Export the report</source>
        <translation>导出报告</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Fails together with the others</source>
        <translation>与其他任务合在一起时检查失败</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Files in its folder were just edited. It starts at {time} if there are no more edits.</source>
        <translation>文件夹中的文件刚被编辑过。如果没有新的编辑，将在 {time} 开始。</translation>
    </message>
    <message>
        <source>Files that someone else may have changed are left alone. To undo those too, add --overwrite.</source>
        <translation>可能被别人改过的文件保持不动。要一并回滚，请加上 --overwrite。</translation>
    </message>
    <message>
        <source>Files: {files}</source>
        <translation>文件：{files}</translation>
    </message>
    <message>
        <source>Files: {files}, lines added: {added}, lines removed: {removed}</source>
        <translation>文件：{files}，新增行：{added}，删除行：{removed}</translation>
    </message>
    <message>
        <source>Fill it in, or leave it out.</source>
        <translation>请填写，或将其去掉。</translation>
    </message>
    <message>
        <source>Finish at the peak price</source>
        <translation>按高峰价做完</translation>
    </message>
    <message>
        <source>Finish it with `git {operation} --continue`, or drop it with `git {operation} --abort`.</source>
        <translation>请用 `git {operation} --continue` 完成它，或用 `git {operation} --abort` 放弃它。</translation>
    </message>
    <message>
        <source>Finished</source>
        <translation>已结束</translation>
    </message>
    <message>
        <source>Fix it, then retry the task.</source>
        <translation>请修复它，然后重试任务。</translation>
    </message>
    <message>
        <source>Fix that, then roll back again to finish.</source>
        <translation>请解决这个问题，然后再次回滚以完成。</translation>
    </message>
    <message>
        <source>Fix the linter&apos;s findings</source>
        <translation>修复 linter 发现的问题</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Folder: a new, empty one</source>
        <translation>文件夹：新建空文件夹</translation>
    </message>
    <message>
        <source>Folder: {folder}</source>
        <translation>文件夹：{folder}</translation>
    </message>
    <message>
        <source>For an agent&apos;s task that has no budget of its own. 0 means no limit.</source>
        <translation>用于未另设预算的智能体任务。0 表示不限。</translation>
    </message>
    <message>
        <source>For example: `nightshift allow 5432`.</source>
        <translation>例如：`nightshift allow 5432`。</translation>
    </message>
    <message>
        <source>For gardeners.</source>
        <translation>写给园丁。</translation>
    </message>
    <message>
        <source>Forbidden commands</source>
        <translation>禁止的命令</translation>
    </message>
    <message>
        <source>Free some space and try again.</source>
        <translation>请腾出一些空间后重试。</translation>
    </message>
    <message>
        <source>Free some space, or list large folders under [snapshot] exclude.</source>
        <translation>请腾出空间，或把大文件夹列在 [snapshot] exclude 下。</translation>
    </message>
    <message>
        <source>Fri</source>
        <translation>周五</translation>
    </message>
    <message>
        <source>Friday</source>
        <translation>周五</translation>
    </message>
    <message>
        <source>Gate</source>
        <translation>网关</translation>
    </message>
    <message>
        <source>General</source>
        <translation>常规</translation>
    </message>
    <message>
        <source>Get a key</source>
        <translation>获取密钥</translation>
    </message>
    <message>
        <source>Get a key at {keysPage}</source>
        <translation>可在 {keysPage} 获取密钥</translation>
    </message>
    <message>
        <source>Get the night&apos;s summary, a task&apos;s question or a provider&apos;s outage by ntfy, Bark, Telegram, Slack, Feishu, WeCom, DingTalk and others. Only titles and counts are sent, never code.</source>
        <translation>通过 ntfy、Bark、Telegram、Slack、飞书、企业微信、钉钉等，接收当晚的小结、任务的提问和服务商的故障。只发送标题和数量，不发送代码。</translation>
    </message>
    <message>
        <source>Git keeps this repository&apos;s branches in its reftable format, which Nightshift cannot undo. So nothing was undone.</source>
        <translation>这个仓库的分支以 git 的 reftable 格式保存，Nightshift 无法撤销其中的改动，因此没有撤销任何内容。</translation>
    </message>
    <message>
        <source>Give --add or --save, not both.</source>
        <translation>--add 和 --save 只能选一个。</translation>
    </message>
    <message>
        <source>Give --base a name that `git branch` lists.</source>
        <translation>请给 --base 一个 `git branch` 列出的名称。</translation>
    </message>
    <message>
        <source>Give a list, in square brackets.</source>
        <translation>请填写用方括号括起的列表。</translation>
    </message>
    <message>
        <source>Give a message, --edit or --reset, and only one of them.</source>
        <translation>请给出说明、--edit 或 --reset，且只给其中一个。</translation>
    </message>
    <message>
        <source>Give a note, --list or --remove, and only one of them.</source>
        <translation>请给出备注、--list 或 --remove，且只给其中一个。</translation>
    </message>
    <message>
        <source>Give a number, such as 2.5.</source>
        <translation>请填写数字，例如 2.5。</translation>
    </message>
    <message>
        <source>Give a table: a name in [brackets], with its keys below it.</source>
        <translation>请填写一个表：名称写在 [方括号] 中，键写在它下面。</translation>
    </message>
    <message>
        <source>Give a task&apos;s id, or --all.</source>
        <translation>请给出任务 ID，或 --all。</translation>
    </message>
    <message>
        <source>Give a task&apos;s id, or open a run with `nightshift preflight`.</source>
        <translation>请给出任务 ID，或用 `nightshift preflight` 开始一次作业。</translation>
    </message>
    <message>
        <source>Give a whole number.</source>
        <translation>请填写整数。</translation>
    </message>
    <message>
        <source>Give at least {ge}.</source>
        <translation>最小为 {ge}。</translation>
    </message>
    <message>
        <source>Give at most {le}.</source>
        <translation>最大为 {le}。</translation>
    </message>
    <message>
        <source>Give at most {max_length} entries.</source>
        <translation>最多填写 {max_length} 项。</translation>
    </message>
    <message>
        <source>Give each pattern its own quotes, like [&quot;.env&quot;, &quot;config/*.json&quot;].</source>
        <translation>请给每个模式单独加引号，例如 [&quot;.env&quot;, &quot;config/*.json&quot;]。</translation>
    </message>
    <message>
        <source>Give each task an empty checkbox, [ ], under a heading such as TODO.</source>
        <translation>请在“待办”之类的标题下，给每个任务加一个空的复选框 [ ]。</translation>
    </message>
    <message>
        <source>Give it a name that no other provider has.</source>
        <translation>请取一个不与其他服务商重复的名称。</translation>
    </message>
    <message>
        <source>Give it a price under [tariffs] in config.toml, or set `tokens` under [budget] in nightshift.toml.</source>
        <translation>请在 config.toml 的 [tariffs] 下为它添加价格，或在 nightshift.toml 的 [budget] 下设置 `tokens`。</translation>
    </message>
    <message>
        <source>Give it a price under [tariffs] in config.toml.</source>
        <translation>请在 config.toml 的 [tariffs] 下为它添加价格。</translation>
    </message>
    <message>
        <source>Give it as an argument, with --file, or as - to read standard input.</source>
        <translation>请直接给出文本，或用 - 从标准输入读取，或使用 --file。</translation>
    </message>
    <message>
        <source>Give it as plain text.</source>
        <translation>请给出纯文本。</translation>
    </message>
    <message>
        <source>Give it more than that.</source>
        <translation>请给出更高的数额。</translation>
    </message>
    <message>
        <source>Give it to the task with --env.</source>
        <translation>用 --env 把它交给任务。</translation>
    </message>
    <message>
        <source>Give less than {lt}.</source>
        <translation>请填写小于 {lt} 的数。</translation>
    </message>
    <message>
        <source>Give more of the id.</source>
        <translation>请给出更长的 ID。</translation>
    </message>
    <message>
        <source>Give more than {gt}.</source>
        <translation>请填写大于 {gt} 的数。</translation>
    </message>
    <message>
        <source>Give one of the ids that `nightshift notify list` shows.</source>
        <translation>请给出 `nightshift notify list` 显示的某个 ID。</translation>
    </message>
    <message>
        <source>Give one of these: {expected}.</source>
        <translation>请填写其中之一：{expected}。</translation>
    </message>
    <message>
        <source>Give one that `git log` shows for the task&apos;s branch.</source>
        <translation>请给出 `git log` 在该任务分支上显示的提交。</translation>
    </message>
    <message>
        <source>Give text, in quotes.</source>
        <translation>请填写用引号括起的文本。</translation>
    </message>
    <message>
        <source>Give the model a price under [tariffs], have the client ask for usage and read each reply to its end, or run it without a budget.</source>
        <translation>请在 [tariffs] 下为模型设置价格，让客户端请求用量并读完每个回复，或者不设预算运行。</translation>
    </message>
    <message>
        <source>Give the new one a different name, or edit the existing one in Settings.</source>
        <translation>请为新的另起一个名称，或在“设置”中修改已有的那个。</translation>
    </message>
    <message>
        <source>Give their ids, or --all.</source>
        <translation>请给出它们的 ID，或使用 --all。</translation>
    </message>
    <message>
        <source>Give true or false.</source>
        <translation>请填写 true 或 false。</translation>
    </message>
    <message>
        <source>Given to the agent</source>
        <translation>提供给智能体的内容</translation>
    </message>
    <message>
        <source>Have the agent fix it with `reply` or `update`, or accept it anyway with --force.</source>
        <translation>可用 `reply` 或 `update` 让智能体修复，或加上 --force 强制接受。</translation>
    </message>
    <message>
        <source>Held for</source>
        <translation>暂缓时长</translation>
    </message>
    <message>
        <source>Held requests</source>
        <translation>暂缓的请求</translation>
    </message>
    <message>
        <source>Held until off-peak at {time}.</source>
        <translation>暂缓到 {time} 低谷开始。</translation>
    </message>
    <message>
        <source>Held until you resume it.</source>
        <translation>已暂缓，等待你手动继续。</translation>
    </message>
    <message>
        <source>High</source>
        <translation>高</translation>
    </message>
    <message>
        <source>Hold them</source>
        <translation>暂缓</translation>
    </message>
    <message>
        <source>Host {host}</source>
        <translation>主机 {host}</translation>
    </message>
    <message>
        <source>I wrote README.md.</source>
        <translation>我写好了 README.md。</translation>
    </message>
    <message>
        <source>If it fails</source>
        <translation>如果失败</translation>
    </message>
    <message>
        <source>If it is set, it is used instead of the keyring.</source>
        <translation>设置后，将使用它而不是密钥环。</translation>
    </message>
    <message>
        <source>If it is text, save it again as UTF-8.</source>
        <translation>如果它是文本，请另存为 UTF-8。</translation>
    </message>
    <message>
        <source>If that was right, keep the update with `git branch -f {branch} {commit}`.</source>
        <translation>如果这样做是对的，可用 `git branch -f {branch} {commit}` 保留这次更新。</translation>
    </message>
    <message>
        <source>If you save it, accepting merges the work as one commit with this message.</source>
        <translation>保存后，接受时改动将合并为一个提交，并使用这条说明。</translation>
    </message>
    <message>
        <source>Ignored by git, so kept outside its branch: {files}</source>
        <translation>被 git 忽略，因此保留在分支之外：{files}</translation>
    </message>
    <message>
        <source>In a new, empty folder</source>
        <translation>在新建的空文件夹中</translation>
    </message>
    <message>
        <source>In double quotes, \b means a backspace. Put the regex in single quotes.</source>
        <translation>在双引号中，\b 表示退格。请把正则表达式放在单引号中。</translation>
    </message>
    <message>
        <source>In nightshift.toml, for every task:</source>
        <translation>nightshift.toml 中的检查，适用于每个任务：</translation>
    </message>
    <message>
        <source>In place</source>
        <translation>原地</translation>
    </message>
    <message>
        <source>In place (default)</source>
        <translation>原地（默认）</translation>
    </message>
    <message>
        <source>In the morning: {headline}</source>
        <translation>到了早上：{headline}</translation>
    </message>
    <message>
        <source>In the queue: {prompt}</source>
        <translation>已在队列中：{prompt}</translation>
    </message>
    <message>
        <source>In your local time. Tasks still wait for off-peak.</source>
        <translation>按你的本地时间计算，任务仍会等待低谷。</translation>
    </message>
    <message>
        <source>In {folder}</source>
        <translation>在 {folder} 中</translation>
    </message>
    <message>
        <source>In {folder}, `{check}` already fails before the task ({detail}).</source>
        <translation>在 {folder} 中，`{check}` 在任务开始前就已失败（{detail}）。</translation>
    </message>
    <message>
        <source>In {folder}, `{check}` could not be run: {detail}.</source>
        <translation>在 {folder} 中，`{check}` 无法运行：{detail}。</translation>
    </message>
    <message>
        <source>In {folder}, `{check}` is being tried on the base…</source>
        <translation>正在 {folder} 的基础分支上试运行 `{check}`…</translation>
    </message>
    <message>
        <source>In {folder}, `{check}` passes in {seconds} s.</source>
        <translation>在 {folder} 中，`{check}` 用 {seconds} 秒通过。</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Install Nightshift again.</source>
        <translation>请重新安装 Nightshift。</translation>
    </message>
    <message>
        <source>Install git {version} or newer, or run the task in place.</source>
        <translation>请安装 git {version} 或更新的版本，或让任务原地运行。</translation>
    </message>
    <message>
        <source>Install it, as with `sudo apt install bubblewrap`.</source>
        <translation>请安装它，例如运行 `sudo apt install bubblewrap`。</translation>
    </message>
    <message>
        <source>Install it, or change the check.</source>
        <translation>请安装它，或修改这项检查。</translation>
    </message>
    <message>
        <source>Install it, or correct its command under [agents.{name}] in config.toml.</source>
        <translation>请安装它，或在 config.toml 的 [agents.{name}] 下改正它的命令。</translation>
    </message>
    <message>
        <source>Instruction files: {names}</source>
        <translation>指令文件：{names}</translation>
    </message>
    <message>
        <source>Is the README for gardeners, or for programmers?</source>
        <translation>这份 README 是写给园丁的，还是写给程序员的？</translation>
    </message>
    <message>
        <source>It adds dependencies to {paths}: {names}.</source>
        <translation>它在 {paths} 中新增了依赖：{names}。</translation>
    </message>
    <message>
        <source>It adds what looks like a key or a token, in {paths}.</source>
        <translation>它在 {paths} 中加入了像是密钥或令牌的内容。</translation>
    </message>
    <message>
        <source>It adds what looks like scratch files: {paths}.</source>
        <translation>它加入了疑似临时文件的内容：{paths}。</translation>
    </message>
    <message>
        <source>It already starts in the task&apos;s copy of that folder. Remove the `cd`, or use a relative path.</source>
        <translation>它本来就在任务的副本中启动。请去掉 `cd`，或改用相对路径。</translation>
    </message>
    <message>
        <source>It asked to leave the sandbox.</source>
        <translation>它请求离开沙箱。</translation>
    </message>
    <message>
        <source>It asks to wait until {time}.</source>
        <translation>它要求等到 {time}。</translation>
    </message>
    <message>
        <source>It builds on &quot;{title}&quot;, which was discarded.</source>
        <translation>它建立在“{title}”之上，而后者已被丢弃。</translation>
    </message>
    <message>
        <source>It builds on other tasks, which are merged with it.</source>
        <translation>它基于其他任务，这些任务会一并合并。</translation>
    </message>
    <message>
        <source>It changed no file.</source>
        <translation>它没有改动任何文件。</translation>
    </message>
    <message>
        <source>It changed nothing, after one of its commands was refused.</source>
        <translation>它的一条命令被拒绝，之后没有做任何改动。</translation>
    </message>
    <message>
        <source>It changed tests that its checks may run: {paths}.</source>
        <translation>它改动了检查可能用到的测试：{paths}。</translation>
    </message>
    <message>
        <source>It changed {paths}, but no check covers that: the checks also pass without the change.</source>
        <translation>它改动了 {paths}，但没有检查覆盖到：没有这项改动，检查同样通过。</translation>
    </message>
    <message>
        <source>It changes the CI configuration: {paths}.</source>
        <translation>它改动了 CI 配置：{paths}。</translation>
    </message>
    <message>
        <source>It changes the dependencies. Install them again with `{command}` in {folder}.</source>
        <translation>它改变了依赖。请在 {folder} 中运行 `{command}` 重新安装。</translation>
    </message>
    <message>
        <source>It changes the submodule {paths}. Run `git submodule update`, and push any new commits in the submodule before you push this repository.</source>
        <translation>它改动了子模块 {paths}。请运行 `git submodule update`，并在推送本仓库之前先推送子模块中的新提交。</translation>
    </message>
    <message>
        <source>It changes {subject}, outside the task&apos;s folder, and that cannot be undone.</source>
        <translation>它会改动任务文件夹之外的 {subject}，且无法撤销。</translation>
    </message>
    <message>
        <source>It comes after a task that is not done.</source>
        <translation>它前面的任务还没有完成。</translation>
    </message>
    <message>
        <source>It comes after “{other}”, which asks a question. Answer that.</source>
        <translation>它排在“{other}”之后，而那个任务有问题要问。请先回答。</translation>
    </message>
    <message>
        <source>It comes after “{other}”, which did not finish. Retry or accept that.</source>
        <translation>它排在“{other}”之后，而那个任务没有完成。请重试或接受那个任务。</translation>
    </message>
    <message>
        <source>It comes after “{other}”, which was discarded. Restore that, or edit or cancel this one.</source>
        <translation>它排在“{other}”之后，而那个任务已被丢弃。请恢复那个任务，或编辑、取消这个任务。</translation>
    </message>
    <message>
        <source>It conflicts with other work, so its agent is updating it. If you cancel, the branch goes back to how it was.</source>
        <translation>它与其他改动冲突，智能体正在更新它。如果取消，分支会回到更新前的状态。</translation>
    </message>
    <message>
        <source>It continues at once, at the peak price for the rest of this peak.</source>
        <translation>它会立即继续，并在本次高峰的剩余时间内按高峰价计费。</translation>
    </message>
    <message>
        <source>It costs the peak price, which is {times:g} times the off-peak price.</source>
        <translation>将按高峰价计费，是低谷价的 {times:g} 倍。</translation>
    </message>
    <message>
        <source>It could not be undone, because no snapshot can be taken. {error}</source>
        <translation>无法创建快照，这个操作将无法撤销。{error}</translation>
    </message>
    <message>
        <source>It could not be updated, so its branch is unchanged. {reason}</source>
        <translation>未能更新，分支保持原样。{reason}</translation>
    </message>
    <message>
        <source>It could not finish: {reason}</source>
        <translation>它没能完成：{reason}</translation>
    </message>
    <message>
        <source>It deletes or overwrites {subject}, which a snapshot can restore.</source>
        <translation>它会删除或覆盖 {subject}，可以用快照恢复。</translation>
    </message>
    <message>
        <source>It deletes or overwrites {subject}, which no snapshot can fully restore.</source>
        <translation>它会删除或覆盖 {subject}，而快照无法将其完整恢复。</translation>
    </message>
    <message>
        <source>It did not finish in time.</source>
        <translation>它没有按时完成。</translation>
    </message>
    <message>
        <source>It did not finish, and its work is merged as it is.</source>
        <translation>它没有完成，改动按原样合并。</translation>
    </message>
    <message>
        <source>It did not start: {error}</source>
        <translation>它没有启动：{error}</translation>
    </message>
    <message>
        <source>It does not start: {error}.</source>
        <translation>它无法启动：{error}。</translation>
    </message>
    <message>
        <source>It ends {name} (process {pid}), which this task did not start.</source>
        <translation>它会结束 {name}（进程 {pid}），而该进程不是本任务启动的。</translation>
    </message>
    <message>
        <source>It had not ended after {seconds} seconds.</source>
        <translation>{seconds} 秒后仍未结束。</translation>
    </message>
    <message>
        <source>It has already cost {cost}.</source>
        <translation>它已花费 {cost}。</translation>
    </message>
    <message>
        <source>It has no checks.</source>
        <translation>没有设置任何检查。</translation>
    </message>
    <message>
        <source>It has no other tries to compare with. `add --tries N` makes several.</source>
        <translation>它没有其他尝试可供比较。用 `add --tries N` 可以尝试多次。</translation>
    </message>
    <message>
        <source>It has not run, so there are no changes to show.</source>
        <translation>它尚未运行，因此没有可显示的改动。</translation>
    </message>
    <message>
        <source>It has not started, ran without snapshots, or is older than the history that is kept.</source>
        <translation>它尚未开始、没有使用快照，或已超出保留的历史。</translation>
    </message>
    <message>
        <source>It is empty.</source>
        <translation>内容为空。</translation>
    </message>
    <message>
        <source>It is missing.</source>
        <translation>缺少此项。</translation>
    </message>
    <message>
        <source>It is off-peak now. If a peak begins, it keeps running at the peak price.</source>
        <translation>现在是低谷。如果遇到高峰，它会继续运行并按高峰价计费。</translation>
    </message>
    <message>
        <source>It is off-peak, so it runs as soon as its turn comes.</source>
        <translation>现在是低谷，轮到它就会运行。</translation>
    </message>
    <message>
        <source>It is off-peak.</source>
        <translation>现在是低谷时段。</translation>
    </message>
    <message>
        <source>It is stopped at {limit:,} tokens, and is left out of your reports and your daily budget.</source>
        <translation>达到 {limit:,} 个 token 即停止，且不计入你的报告和每日预算。</translation>
    </message>
    <message>
        <source>It is switched off in config.toml.</source>
        <translation>已在 config.toml 中关闭。</translation>
    </message>
    <message>
        <source>It may end processes that are not this task&apos;s.</source>
        <translation>它可能会结束不属于本任务的进程。</translation>
    </message>
    <message>
        <source>It may have been moved or deleted.</source>
        <translation>它可能已被移动或删除。</translation>
    </message>
    <message>
        <source>It needs a look, and its work is merged as it is.</source>
        <translation>它需要人工查看，改动按原样合并。</translation>
    </message>
    <message>
        <source>It needs the variable {name}.</source>
        <translation>它需要变量 {name}。</translation>
    </message>
    <message>
        <source>It needs your answer: {question}</source>
        <translation>它需要你的回答：{question}</translation>
    </message>
    <message>
        <source>It only reads, saves work or clears scratch files.</source>
        <translation>它只是读取文件、保存改动或清理临时文件。</translation>
    </message>
    <message>
        <source>It reached its time limit.</source>
        <translation>它已达到时间上限。</translation>
    </message>
    <message>
        <source>It reads bash, powershell and cmd. On Windows, COMSPEC names a step&apos;s shell.</source>
        <translation>它能解析 bash、powershell 和 cmd。在 Windows 上，step 使用 COMSPEC 指定的 shell。</translation>
    </message>
    <message>
        <source>It relaxes these limits. The hosts and ports include the project&apos;s own package registries:</source>
        <translation>它会放宽以下限制（主机和端口包括项目自己指定的软件包源）：</translation>
    </message>
    <message>
        <source>It runs at {time}, when off-peak begins.</source>
        <translation>它将在 {time} 低谷开始时运行。</translation>
    </message>
    <message>
        <source>It runs no commands and relaxes no limits, so it does not need to be trusted.</source>
        <translation>它不运行任何命令，也不放宽任何限制，因此无需信任。</translation>
    </message>
    <message>
        <source>It runs these commands. For a shell task, they run with your full permissions:</source>
        <translation>它会运行以下命令。在 shell 任务中，这些命令拥有你的全部权限：</translation>
    </message>
    <message>
        <source>It takes about {tokens:,} tokens, at a price that Nightshift does not know.</source>
        <translation>约需 {tokens:,} 个 token，Nightshift 不知道其价格。</translation>
    </message>
    <message>
        <source>It takes about {tokens:,} tokens, which cost {cost} now.</source>
        <translation>约需 {tokens:,} 个 token，按当前价格为 {cost}。</translation>
    </message>
    <message>
        <source>It was accepted already.</source>
        <translation>它已经被接受。</translation>
    </message>
    <message>
        <source>It was left as it is. Restore it from a backup, or move it aside to start a new one.</source>
        <translation>它保持原样未动。请从备份恢复，或把它移走以新建一个。</translation>
    </message>
    <message>
        <source>It was made with your uncommitted edits. Commit those that it needs.</source>
        <translation>它是基于你未提交的修改完成的。请提交它所需的那些修改。</translation>
    </message>
    <message>
        <source>It was not discarded, so nothing has changed.</source>
        <translation>它没有被丢弃，所以没有任何变化。</translation>
    </message>
    <message>
        <source>It was not rolled back, since someone else may have changed files too.</source>
        <translation>没有回滚，因为可能还有别人改过文件。</translation>
    </message>
    <message>
        <source>It was partly rolled back. This is all the work that it had done.</source>
        <translation>已部分回滚。以下是它做过的全部改动。</translation>
    </message>
    <message>
        <source>It was partly rolled back. To bring all the work back:</source>
        <translation>已部分回滚。要恢复全部改动：</translation>
    </message>
    <message>
        <source>It was pushed for a pull request.</source>
        <translation>它已推送，用于拉取请求。</translation>
    </message>
    <message>
        <source>It was repeating itself.</source>
        <translation>它在不断重复。</translation>
    </message>
    <message>
        <source>It was rolled back. This is the work that it had done.</source>
        <translation>已回滚。以下是它做过的改动。</translation>
    </message>
    <message>
        <source>It was rolled back. To bring the work back:</source>
        <translation>已回滚。要恢复这些改动：</translation>
    </message>
    <message>
        <source>It was updated on top of that work, and its earlier version cannot be merged.</source>
        <translation>它是在那些改动之上更新的，而更新前的版本无法合并。</translation>
    </message>
    <message>
        <source>It was updated on top of that work. Its earlier version is merged instead, if it has no conflict.</source>
        <translation>它是在那些改动之上更新的。如果更新前的版本没有冲突，将改为合并该版本。</translation>
    </message>
    <message>
        <source>It worked in place, changed nothing, or was already accepted or discarded.</source>
        <translation>它是原地运行的、没有任何改动，或已被接受或丢弃。</translation>
    </message>
    <message>
        <source>It works in place, in the folder itself.</source>
        <translation>原地工作，直接修改该文件夹。</translation>
    </message>
    <message>
        <source>It works in place, not on a branch. {reason}</source>
        <translation>此任务将原地运行，不使用分支。{reason}</translation>
    </message>
    <message>
        <source>It works on a branch, from {base}.</source>
        <translation>在分支上工作，起点为 {base}。</translation>
    </message>
    <message>
        <source>It works on a branch, from {remote} as fetched when it starts. Accepting merges it into {base}.</source>
        <translation>在分支上工作，起点为开始时获取的 {remote}；接受后合并到 {base}。</translation>
    </message>
    <message>
        <source>Its URL could not be read from the keyring. Unlock the keyring, or add the URL again.</source>
        <translation>没能从密钥环取到它的 URL。请解锁密钥环，或重新添加这个 URL。</translation>
    </message>
    <message>
        <source>Its URL has no host.</source>
        <translation>它的 URL 中没有主机名。</translation>
    </message>
    <message>
        <source>Its agent did not resolve the conflict.</source>
        <translation>智能体没有解决冲突。</translation>
    </message>
    <message>
        <source>Its agent dropped its own change to {files}.</source>
        <translation>智能体丢掉了它自己对 {files} 的改动。</translation>
    </message>
    <message>
        <source>Its agent dropped the other task&apos;s change to {files}.</source>
        <translation>智能体丢掉了其他任务对 {files} 的改动。</translation>
    </message>
    <message>
        <source>Its agent left conflict markers in {files}.</source>
        <translation>智能体在 {files} 中留下了冲突标记。</translation>
    </message>
    <message>
        <source>Its brief lists the snapshots.</source>
        <translation>它的简报中列有快照。</translation>
    </message>
    <message>
        <source>Its budget is spent.</source>
        <translation>它的预算已用完。</translation>
    </message>
    <message>
        <source>Its changes are still in the folder. `nightshift discard {id}` rolls them back.</source>
        <translation>它的改动仍在文件夹中。可用 `nightshift discard {id}` 回滚。</translation>
    </message>
    <message>
        <source>Its checks did not pass.</source>
        <translation>它的检查没有通过。</translation>
    </message>
    <message>
        <source>Its checks failed after the update.</source>
        <translation>更新后检查未通过。</translation>
    </message>
    <message>
        <source>Its checks failed, and its work is merged as it is.</source>
        <translation>它的检查未通过，改动按原样合并。</translation>
    </message>
    <message>
        <source>Its checks have not yet run on the remaining files.</source>
        <translation>尚未对剩余的文件运行检查。</translation>
    </message>
    <message>
        <source>Its commands run in the sandbox.</source>
        <translation>其中的命令在沙箱内运行。</translation>
    </message>
    <message>
        <source>Its conversation cannot be opened.</source>
        <translation>无法打开它的对话。</translation>
    </message>
    <message>
        <source>Its conversation is open in another program.</source>
        <translation>它的对话正在另一个程序中打开。</translation>
    </message>
    <message>
        <source>Its copy in {folder} has edits that you have not committed: {files}.</source>
        <translation>它在 {folder} 的副本中有你尚未提交的修改：{files}。</translation>
    </message>
    <message>
        <source>Its copy is still being made.</source>
        <translation>它的副本仍在创建中。</translation>
    </message>
    <message>
        <source>Its dependencies could not be installed, or its setup command failed: {error}</source>
        <translation>它的依赖未能安装，或准备命令失败：{error}</translation>
    </message>
    <message>
        <source>Its last run had not finished.</source>
        <translation>上一次还没有结束。</translation>
    </message>
    <message>
        <source>Its last run was not reviewed. Accept or discard that.</source>
        <translation>上一次还没有审阅。请先接受或丢弃它。</translation>
    </message>
    <message>
        <source>Its output is in that task. Fix the command, then retry.</source>
        <translation>输出见该任务。请修正命令后重试。</translation>
    </message>
    <message>
        <source>Its permissions are now {mode}.</source>
        <translation>它的权限现在是 {mode}。</translation>
    </message>
    <message>
        <source>Its tariff has no off-peak hours. Run it now, or change the tariff.</source>
        <translation>它的资费没有低谷时段。请立即运行，或修改资费。</translation>
    </message>
    <message>
        <source>Its tasks are waiting, and continue automatically when it is back.</source>
        <translation>它的任务正在等待，服务恢复后会自动继续。</translation>
    </message>
    <message>
        <source>Its tasks continue when it is back. Look at your network and your account.</source>
        <translation>服务商恢复后任务会继续。请查看网络和账户状态。</translation>
    </message>
    <message>
        <source>Its tasks have waited for {length}.</source>
        <translation>它的任务已等待 {length}。</translation>
    </message>
    <message>
        <source>Its tests cannot be loaded without the change, so they do not show what behaves differently.</source>
        <translation>没有这项改动，它的测试无法加载，因此看不出行为上有什么不同。</translation>
    </message>
    <message>
        <source>Its version from before the update is merged, without {others}.</source>
        <translation>合并的是它更新前的版本，不包含 {others}。</translation>
    </message>
    <message>
        <source>Its work is not on a branch yet. It is safe in {folder}.</source>
        <translation>任务的改动还没有提交到分支上，但安全地保存在 {folder}。</translation>
    </message>
    <message>
        <source>J and K: next and previous. {accept}: accept.</source>
        <translation>J、K：下一个、上一个。{accept}：接受。</translation>
    </message>
    <message>
        <source>Keep changes</source>
        <translation>保留改动</translation>
    </message>
    <message>
        <source>Keep running</source>
        <translation>继续运行</translation>
    </message>
    <message>
        <source>Keep the changes</source>
        <translation>保留改动</translation>
    </message>
    <message>
        <source>Keep the computer awake</source>
        <translation>保持电脑唤醒</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>Large file: {old} → {new} bytes.</source>
        <translation>大文件：{old} → {new} 字节。</translation>
    </message>
    <message>
        <source>Largest context</source>
        <translation>最大上下文</translation>
    </message>
    <message>
        <source>Last run</source>
        <translation>上一次</translation>
    </message>
    <message>
        <source>Last used in the window, and given to an agent&apos;s task that has no check:</source>
        <translation>上次在窗口中使用的检查，用于没有其他检查的智能体任务：</translation>
    </message>
    <message>
        <source>Later commits have changed what &quot;{title}&quot; did in {files}, so nothing was undone.</source>
        <translation>之后的提交又改动了“{title}”在 {files} 中的内容，因此没有撤销任何东西。</translation>
    </message>
    <message>
        <source>Later tasks in this project get this reply as a note.</source>
        <translation>此项目之后的任务会以备注的形式收到这条回复。</translation>
    </message>
    <message>
        <source>Latest report</source>
        <translation>最新报告</translation>
    </message>
    <message>
        <source>Latest report (new)</source>
        <translation>最新报告（未读）</translation>
    </message>
    <message>
        <source>Leave it out. The task does not need it: the gate adds the key to its requests.</source>
        <translation>请去掉它。任务不需要密钥：网关会把密钥加到请求中。</translation>
    </message>
    <message>
        <source>Leave out</source>
        <translation>排除</translation>
    </message>
    <message>
        <source>Leave out --base, or give --after only tasks with the same base.</source>
        <translation>请去掉 --base，或只在 --after 中指定基础分支相同的任务。</translation>
    </message>
    <message>
        <source>Leave out --no-snapshot.</source>
        <translation>请去掉 --no-snapshot。</translation>
    </message>
    <message>
        <source>Leave out --review.</source>
        <translation>请去掉 --review。</translation>
    </message>
    <message>
        <source>Leave out the command, or --json.</source>
        <translation>请去掉命令或 --json。</translation>
    </message>
    <message>
        <source>Leave the lid open.</source>
        <translation>请不要合上盖子。</translation>
    </message>
    <message>
        <source>Leave them out, or use --branch.</source>
        <translation>请去掉它们，或使用 --branch。</translation>
    </message>
    <message>
        <source>Leave this shell with `exit`.</source>
        <translation>用 `exit` 离开此 shell。</translation>
    </message>
    <message>
        <source>Left alone</source>
        <translation>保持不动</translation>
    </message>
    <message>
        <source>Left out: {files}</source>
        <translation>已排除：{files}</translation>
    </message>
    <message>
        <source>Let them pass</source>
        <translation>放行</translation>
    </message>
    <message>
        <source>Limits</source>
        <translation>限制</translation>
    </message>
    <message>
        <source>Load one there, or name the model to use.</source>
        <translation>请先在服务器上加载模型，或指定要用的模型。</translation>
    </message>
    <message>
        <source>Local port {port}</source>
        <translation>本机端口 {port}</translation>
    </message>
    <message>
        <source>Look at it again.</source>
        <translation>请重新查看。</translation>
    </message>
    <message>
        <source>Look at what it did, then reply or retry.</source>
        <translation>请查看它做了什么，然后回复或重试。</translation>
    </message>
    <message>
        <source>Low</source>
        <translation>低</translation>
    </message>
    <message>
        <source>MCP servers: {names}</source>
        <translation>MCP 服务器：{names}</translation>
    </message>
    <message>
        <source>MCP settings or skills changed after the task was queued: {paths}.</source>
        <translation>任务入队后，MCP 设置或技能有改动：{paths}。</translation>
    </message>
    <message>
        <source>Make a first commit, or run the task in place.</source>
        <translation>请先提交一次，或让任务原地运行。</translation>
    </message>
    <message>
        <source>Make it again with `git branch`, or add the task with another --base.</source>
        <translation>请用 `git branch` 重新创建它，或用另一个 --base 添加任务。</translation>
    </message>
    <message>
        <source>Make one with `git branch --track NAME {branch}`.</source>
        <translation>用 `git branch --track NAME {branch}` 创建一个。</translation>
    </message>
    <message>
        <source>Make sure that it has not been moved or deleted.</source>
        <translation>请确认它没有被移动或删除。</translation>
    </message>
    <message>
        <source>Make sure that it is spelled correctly and is on your PATH.</source>
        <translation>请确认程序名正确，且位于 PATH 中。</translation>
    </message>
    <message>
        <source>Make sure that it is writable and that the disk has free space.</source>
        <translation>请确认它可写，且磁盘有剩余空间。</translation>
    </message>
    <message>
        <source>Make sure that the folder exists.</source>
        <translation>请确认该文件夹存在。</translation>
    </message>
    <message>
        <source>Make sure that the folder is writable and that its disk has free space.</source>
        <translation>请确认该文件夹可写，且磁盘有剩余空间。</translation>
    </message>
    <message>
        <source>Make sure that the name is right. The provider lists {models}.</source>
        <translation>请确认名称正确。服务商列出的模型有：{models}。</translation>
    </message>
    <message>
        <source>Make sure that the network is up and the provider&apos;s URL is right.</source>
        <translation>请确认网络可用，且服务商的 URL 正确。</translation>
    </message>
    <message>
        <source>Make sure that you may read it.</source>
        <translation>请确认你有读取它的权限。</translation>
    </message>
    <message>
        <source>Make sure that you may write there, and try again.</source>
        <translation>请确认你有那里的写入权限，然后重试。</translation>
    </message>
    <message>
        <source>Make the spacing test pass</source>
        <translation>让株距的测试通过</translation>
    </message>
    <message>
        <source>Making a copy, with its dependencies…</source>
        <translation>正在创建副本及其依赖…</translation>
    </message>
    <message>
        <source>Merged into {base}</source>
        <translation>已合并到 {base}</translation>
    </message>
    <message>
        <source>Merging, and running any checks that are needed… {time}</source>
        <translation>正在合并并运行所需的检查… {time}</translation>
    </message>
    <message>
        <source>Minutes</source>
        <translation>分钟</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Mon</source>
        <translation>周一</translation>
    </message>
    <message>
        <source>Monday</source>
        <translation>周一</translation>
    </message>
    <message>
        <source>More than one routine starts with &quot;{id}&quot;.</source>
        <translation>不止一个例行任务以“{id}”开头。</translation>
    </message>
    <message>
        <source>More than one snapshot starts with {id}.</source>
        <translation>以 {id} 开头的快照不止一个。</translation>
    </message>
    <message>
        <source>More than one task starts with &quot;{id}&quot;.</source>
        <translation>以“{id}”开头的任务不止一个。</translation>
    </message>
    <message>
        <source>More than {limit} files in {folder} are left out of snapshots, too many to protect one by one.</source>
        <translation>{folder} 中有超过 {limit} 个文件不在任何快照里，数量太多，无法逐一保护。</translation>
    </message>
    <message>
        <source>More…</source>
        <translation>更多…</translation>
    </message>
    <message>
        <source>Morning</source>
        <translation>晨报</translation>
    </message>
    <message>
        <source>Morning: {count} to review</source>
        <translation>晨报：{count} 个待审阅</translation>
    </message>
    <message>
        <source>Move down</source>
        <translation>下移</translation>
    </message>
    <message>
        <source>Move it back, or add the task again where it is now.</source>
        <translation>请把它移回原处，或在它现在的位置重新添加任务。</translation>
    </message>
    <message>
        <source>Move the old notes into the calendar, then push to main</source>
        <translation>把旧笔记并入日历，然后推送到 main</translation>
    </message>
    <message>
        <source>Move to the front</source>
        <translation>移到最前</translation>
    </message>
    <message>
        <source>Move up</source>
        <translation>上移</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Name a host, a port or a path, or give --task.</source>
        <translation>请给出主机、端口或路径，或使用 --task。</translation>
    </message>
    <message>
        <source>Name another with --agent.</source>
        <translation>请用 --agent 指定另一个。</translation>
    </message>
    <message>
        <source>Name the files as `nightshift diff` does.</source>
        <translation>请按 `nightshift diff` 的写法给出文件名。</translation>
    </message>
    <message>
        <source>Name the one to use.</source>
        <translation>请指定要用哪一个。</translation>
    </message>
    <message>
        <source>Name the tasks to accept.</source>
        <translation>请指明要接受的任务。</translation>
    </message>
    <message>
        <source>Name your editor under Settings, General.</source>
        <translation>请在“设置 › 常规”中指定你的编辑器。</translation>
    </message>
    <message>
        <source>Needs you</source>
        <translation>需要你处理</translation>
    </message>
    <message>
        <source>Never</source>
        <translation>从不</translation>
    </message>
    <message>
        <source>New conversation</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>New note</source>
        <translation>新备注</translation>
    </message>
    <message>
        <source>New routine</source>
        <translation>新建例行任务</translation>
    </message>
    <message>
        <source>Nightshift (demo)</source>
        <translation>Nightshift（演示）</translation>
    </message>
    <message>
        <source>Nightshift cannot be asked to quit from here.</source>
        <translation>无法从这里让 Nightshift 退出。</translation>
    </message>
    <message>
        <source>Nightshift cannot change how it is started: {error}.</source>
        <translation>Nightshift 无法更改启动方式：{error}。</translation>
    </message>
    <message>
        <source>Nightshift cannot keep this computer awake.</source>
        <translation>Nightshift 无法让这台电脑保持唤醒。</translation>
    </message>
    <message>
        <source>Nightshift cannot keep this computer awake. Turn off automatic sleep in its power settings, or tasks will wait until it wakes.</source>
        <translation>Nightshift 无法让这台电脑保持唤醒。请在电源设置中关闭自动睡眠，否则任务要等到它醒来。</translation>
    </message>
    <message>
        <source>Nightshift could not start</source>
        <translation>Nightshift 无法启动</translation>
    </message>
    <message>
        <source>Nightshift demo</source>
        <translation>Nightshift 演示</translation>
    </message>
    <message>
        <source>Nightshift did not answer.</source>
        <translation>Nightshift 没有响应。</translation>
    </message>
    <message>
        <source>Nightshift did not get a complete reply from the provider: {error}</source>
        <translation>Nightshift 没有从服务商收到完整的回复：{error}</translation>
    </message>
    <message>
        <source>Nightshift has no sandbox on Windows. Only dsh and Codex limit what their own commands write.</source>
        <translation>Nightshift 在 Windows 上没有沙箱。只有 dsh 和 Codex 会限制各自命令的写入范围。</translation>
    </message>
    <message>
        <source>Nightshift has not quit yet.</source>
        <translation>Nightshift 尚未退出。</translation>
    </message>
    <message>
        <source>Nightshift has quit.</source>
        <translation>Nightshift 已退出。</translation>
    </message>
    <message>
        <source>Nightshift is already running for {path}.</source>
        <translation>{path} 已有 Nightshift 在运行。</translation>
    </message>
    <message>
        <source>Nightshift is already starting.</source>
        <translation>Nightshift 已在启动。</translation>
    </message>
    <message>
        <source>Nightshift is not running, so nothing will run until you start `nightshift` or `nightshift serve`.</source>
        <translation>Nightshift 没有运行；启动 `nightshift` 或 `nightshift serve` 之前，任务都不会执行。</translation>
    </message>
    <message>
        <source>Nightshift is not running.</source>
        <translation>Nightshift 没有运行。</translation>
    </message>
    <message>
        <source>Nightshift is quitting. The request was not sent.</source>
        <translation>Nightshift 正在退出，请求没有发送。</translation>
    </message>
    <message>
        <source>Nightshift is running at {url}</source>
        <translation>Nightshift 正在 {url} 运行</translation>
    </message>
    <message>
        <source>Nightshift needs your attention</source>
        <translation>Nightshift 需要你处理</translation>
    </message>
    <message>
        <source>Nightshift refused this, and nothing was run. {reason}</source>
        <translation>Nightshift 拒绝了这个操作，没有运行任何内容。{reason}</translation>
    </message>
    <message>
        <source>Nightshift report for {date}</source>
        <translation>Nightshift 报告：{date}</translation>
    </message>
    <message>
        <source>Nightshift stopped unexpectedly.</source>
        <translation>Nightshift 意外停止。</translation>
    </message>
    <message>
        <source>Nightshift stopped while it ran.</source>
        <translation>它运行期间 Nightshift 停止了。</translation>
    </message>
    <message>
        <source>Nightshift&apos;s own data</source>
        <translation>Nightshift 自己的数据</translation>
    </message>
    <message>
        <source>Nightshift: a routine was paused after three failed runs</source>
        <translation>Nightshift：一个例行任务因连续三次失败而暂停</translation>
    </message>
    <message>
        <source>Nightshift: a task has a question</source>
        <translation>Nightshift：有任务向你提问</translation>
    </message>
    <message>
        <source>Nightshift: tasks are waiting</source>
        <translation>Nightshift：任务正在等待</translation>
    </message>
    <message>
        <source>No agent runs until you fix this, or agree to run without these protections.</source>
        <translation>在你修复此问题或同意不使用这些保护之前，不会运行任何智能体任务。</translation>
    </message>
    <message>
        <source>No branch here is ready to accept.</source>
        <translation>这里没有可以接受的分支。</translation>
    </message>
    <message>
        <source>No budget applies, because the model {model} has no price.</source>
        <translation>模型 {model} 没有价格，因此不受任何预算限制。</translation>
    </message>
    <message>
        <source>No check, so nothing will test the work. Add one with --check.</source>
        <translation>没有检查，因此不会测试任务的改动。可用 --check 添加。</translation>
    </message>
    <message>
        <source>No connection to {host} through the proxy {proxy}: {why}.</source>
        <translation>无法通过代理 {proxy} 连接 {host}：{why}。</translation>
    </message>
    <message>
        <source>No connection to {host}: {why}.</source>
        <translation>无法连接 {host}：{why}。</translation>
    </message>
    <message>
        <source>No estimate yet: no similar task has finished</source>
        <translation>还没有同类任务结束过，无法估算</translation>
    </message>
    <message>
        <source>No file is left out.</source>
        <translation>没有排除任何文件。</translation>
    </message>
    <message>
        <source>No holidays are known for &quot;{country}&quot;. Use a country code like &quot;CN&quot;, or &quot;&quot; for none.</source>
        <translation>没有“{country}”的节假日数据。请使用 &quot;CN&quot; 这样的国家代码，或用 &quot;&quot; 表示没有。</translation>
    </message>
    <message>
        <source>No key is stored. This provider may need none.</source>
        <translation>没有保存密钥。这个服务商可能不需要。</translation>
    </message>
    <message>
        <source>No key yet. It goes into the system&apos;s keyring, and never into a file.</source>
        <translation>还没有密钥。密钥只存入系统的密钥环，绝不写入文件。</translation>
    </message>
    <message>
        <source>No key yet? The demo runs a few tasks with a scripted model, for free.</source>
        <translation>还没有密钥？演示会用脚本模型免费运行几个任务。</translation>
    </message>
    <message>
        <source>No limit</source>
        <translation>不限</translation>
    </message>
    <message>
        <source>No limit, in {currency}</source>
        <translation>不限，单位 {currency}</translation>
    </message>
    <message>
        <source>No line break at the end of the file</source>
        <translation>文件末尾没有换行</translation>
    </message>
    <message>
        <source>No local branch tracks &quot;{branch}&quot;, so there is nothing to merge the work into.</source>
        <translation>没有本地分支跟踪“{branch}”，因此改动无处合并。</translation>
    </message>
    <message>
        <source>No longer in the snapshots: {reason}.</source>
        <translation>不再纳入快照：{reason}。</translation>
    </message>
    <message>
        <source>No longer trusted. Tasks and routines that were already added are not affected.</source>
        <translation>已取消信任。已添加的任务和例行任务不受影响。</translation>
    </message>
    <message>
        <source>No model has a price, so costs are estimated in USD, or show as unknown.</source>
        <translation>没有模型设有价格，因此费用以美元估算，或显示为未知。</translation>
    </message>
    <message>
        <source>No notes yet.</source>
        <translation>还没有备注。</translation>
    </message>
    <message>
        <source>No peak ahead</source>
        <translation>今后没有高峰</translation>
    </message>
    <message>
        <source>No peak in the next 24 hours</source>
        <translation>未来 24 小时没有高峰</translation>
    </message>
    <message>
        <source>No process of this task has that name, so it could only end others.</source>
        <translation>本任务没有叫这个名字的进程，所以它只可能结束别人的进程。</translation>
    </message>
    <message>
        <source>No routines. Start one with: nightshift add &quot;what to do&quot; --every night</source>
        <translation>还没有例行任务。创建方法：nightshift add &quot;要做的事&quot; --every night</translation>
    </message>
    <message>
        <source>No second opinion has been given</source>
        <translation>尚无第二意见</translation>
    </message>
    <message>
        <source>No task matches</source>
        <translation>没有匹配的任务</translation>
    </message>
    <message>
        <source>No task matches. `nightshift list` alone shows them all.</source>
        <translation>没有符合条件的任务。不带条件的 `nightshift list` 会列出全部任务。</translation>
    </message>
    <message>
        <source>No tasks yet. Queue one with: nightshift add &quot;what to do&quot;</source>
        <translation>还没有任务。添加方法：nightshift add &quot;要做的事&quot;</translation>
    </message>
    <message>
        <source>No usage was counted.</source>
        <translation>没有统计到用量。</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>None is left: it was rolled back.</source>
        <translation>已回滚，没有留下改动。</translation>
    </message>
    <message>
        <source>None.</source>
        <translation>无。</translation>
    </message>
    <message>
        <source>None: I have the URLs</source>
        <translation>不用预设：自行填写 URL</translation>
    </message>
    <message>
        <source>Normal</source>
        <translation>普通</translation>
    </message>
    <message>
        <source>Not before</source>
        <translation>不早于</translation>
    </message>
    <message>
        <source>Not before {time}.</source>
        <translation>不早于 {time}。</translation>
    </message>
    <message>
        <source>Not changed: {titles}. {reason}</source>
        <translation>未更改：{titles}。{reason}</translation>
    </message>
    <message>
        <source>Not done</source>
        <translation>未执行</translation>
    </message>
    <message>
        <source>Not given: {name}. {problem}</source>
        <translation>未提供：{name}。{problem}</translation>
    </message>
    <message>
        <source>Not in the snapshot: {paths}.</source>
        <translation>未纳入快照：{paths}。</translation>
    </message>
    <message>
        <source>Not in the snapshots: {path} ({reason})</source>
        <translation>不在快照中：{path}（{reason}）</translation>
    </message>
    <message>
        <source>Not now</source>
        <translation>暂不</translation>
    </message>
    <message>
        <source>Not run yet</source>
        <translation>尚未运行</translation>
    </message>
    <message>
        <source>Not tonight, since they wait for a later time or for you: {count}</source>
        <translation>另有 {count} 个今晚不运行，它们在等更晚的时间或等你处理</translation>
    </message>
    <message>
        <source>Not trusted. To allow this, run `nightshift trust`.</source>
        <translation>尚未信任。如要允许，请运行 `nightshift trust`。</translation>
    </message>
    <message>
        <source>Note: {text}</source>
        <translation>备注：{text}</translation>
    </message>
    <message>
        <source>Notes for {project}</source>
        <translation>{project} 的备注</translation>
    </message>
    <message>
        <source>Nothing</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Nothing can be undone.</source>
        <translation>没有能撤销的内容。</translation>
    </message>
    <message>
        <source>Nothing extra is allowed in {project}.</source>
        <translation>{project} 中没有额外允许的内容。</translation>
    </message>
    <message>
        <source>Nothing has run in this folder.</source>
        <translation>这个文件夹中还没有运行过任何内容。</translation>
    </message>
    <message>
        <source>Nothing has run yet</source>
        <translation>还没有运行过任务</translation>
    </message>
    <message>
        <source>Nothing in {folder} is committed.</source>
        <translation>{folder} 中没有任何已提交的文件。</translation>
    </message>
    <message>
        <source>Nothing is held. To make another tool wait for off-peak, copy its lines below.</source>
        <translation>没有暂缓的请求。要让其他工具等待低谷，请复制下面对应的几行。</translation>
    </message>
    <message>
        <source>Nothing is left to review</source>
        <translation>全部审阅完了</translation>
    </message>
    <message>
        <source>Nothing to review</source>
        <translation>没有待审阅的任务</translation>
    </message>
    <message>
        <source>Nothing was changed.</source>
        <translation>没有任何改动。</translation>
    </message>
    <message>
        <source>Nothing was changed. Run `nightshift update {id}` to have its agent resolve the conflict.</source>
        <translation>没有做任何改动。运行 `nightshift update {id}` 可让智能体解决冲突。</translation>
    </message>
    <message>
        <source>Nothing was changed. To roll back, add --yes.</source>
        <translation>尚未做任何改动。要回滚，请加上 --yes。</translation>
    </message>
    <message>
        <source>Nothing was published. To publish it, add --yes.</source>
        <translation>没有发布任何内容。要发布，请加上 --yes。</translation>
    </message>
    <message>
        <source>Nothing was queued</source>
        <translation>没有加入队列</translation>
    </message>
    <message>
        <source>Nothing was sent. To run it without being asked, add --yes.</source>
        <translation>没有发送任何请求。若要不经询问直接运行，请加上 --yes。</translation>
    </message>
    <message>
        <source>Nothing was skipped</source>
        <translation>没有跳过任何项目</translation>
    </message>
    <message>
        <source>Nothing will run tonight</source>
        <translation>今晚没有任务要运行</translation>
    </message>
    <message>
        <source>Nothing yet. What the agent does appears here as it happens.</source>
        <translation>暂无内容。智能体的操作会实时显示在这里。</translation>
    </message>
    <message>
        <source>Notices</source>
        <translation>远程通知</translation>
    </message>
    <message>
        <source>Notices are off. Turn them on with: nightshift notify add URL</source>
        <translation>远程通知未开启。开启方法：nightshift notify add URL</translation>
    </message>
    <message>
        <source>Notices to a phone or a chat</source>
        <translation>发送通知到手机或聊天工具</translation>
    </message>
    <message>
        <source>Notifications</source>
        <translation>桌面通知</translation>
    </message>
    <message>
        <source>OK</source>
        <translation>确定</translation>
    </message>
    <message>
        <source>Objective: {objective}</source>
        <translation>目标：{objective}</translation>
    </message>
    <message>
        <source>Off-peak</source>
        <translation>低谷</translation>
    </message>
    <message>
        <source>Off-peak hours</source>
        <translation>低谷时段</translation>
    </message>
    <message>
        <source>Off-peak in {left}, at {time}</source>
        <translation>{left}后（{time}）进入低谷</translation>
    </message>
    <message>
        <source>Off-peak in {left}, at {time} {day}</source>
        <translation>{left}后（{day} {time}）进入低谷</translation>
    </message>
    <message>
        <source>Off-peak price of {model}</source>
        <translation>{model} 的低谷价格</translation>
    </message>
    <message>
        <source>Off-peak: holiday</source>
        <translation>低谷：节假日</translation>
    </message>
    <message>
        <source>Off-peak: weekend</source>
        <translation>低谷：周末</translation>
    </message>
    <message>
        <source>Ollama cloud</source>
        <translation>Ollama 云</translation>
    </message>
    <message>
        <source>On Debian or Ubuntu, run: sudo apt install {packages}</source>
        <translation>在 Debian 或 Ubuntu 上请运行：sudo apt install {packages}</translation>
    </message>
    <message>
        <source>On a branch</source>
        <translation>在分支上</translation>
    </message>
    <message>
        <source>On a branch (default)</source>
        <translation>在分支上（默认）</translation>
    </message>
    <message>
        <source>On a branch, this command prepares each copy, and Nightshift installs nothing itself.</source>
        <translation>在分支上，由这条命令准备每个副本，Nightshift 不再自行安装依赖。</translation>
    </message>
    <message>
        <source>Once</source>
        <translation>不重复</translation>
    </message>
    <message>
        <source>Once it is spent, work pauses until the next day.</source>
        <translation>用完后，任务会暂停到第二天。</translation>
    </message>
    <message>
        <source>One</source>
        <translation>1 次</translation>
    </message>
    <message>
        <source>One command per line, such as: pytest -q</source>
        <translation>每行一条命令，例如：pytest -q</translation>
    </message>
    <message>
        <source>One is made when the queue has run.</source>
        <translation>队列运行后会生成报告。</translation>
    </message>
    <message>
        <source>One pull request for all…</source>
        <translation>为全部改动创建一个拉取请求…</translation>
    </message>
    <message>
        <source>One task for each item: {count}</source>
        <translation>每项一个任务，共 {count} 个</translation>
    </message>
    <message>
        <source>Only a task on a branch has commits to compare with.</source>
        <translation>只有分支上的任务才有可供比较的提交。</translation>
    </message>
    <message>
        <source>Only files in this folder can be copied. Have `setup` fetch any others.</source>
        <translation>只能复制此文件夹中的文件。其他文件请用 `setup` 获取。</translation>
    </message>
    <message>
        <source>Only for this task</source>
        <translation>仅限此任务</translation>
    </message>
    <message>
        <source>Only http and https addresses are opened.</source>
        <translation>只会打开 http 和 https 地址。</translation>
    </message>
    <message>
        <source>Only programs on this computer may call Nightshift. Web pages may not.</source>
        <translation>只有本机程序可以调用 Nightshift，网页不可以。</translation>
    </message>
    <message>
        <source>Only the latest changes</source>
        <translation>只看最新改动</translation>
    </message>
    <message>
        <source>Only while a task runs</source>
        <translation>仅在任务运行时</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Open Nightshift</source>
        <translation>打开 Nightshift</translation>
    </message>
    <message>
        <source>Open a pull request?</source>
        <translation>创建拉取请求吗？</translation>
    </message>
    <message>
        <source>Open config.toml</source>
        <translation>打开 config.toml</translation>
    </message>
    <message>
        <source>Open folder</source>
        <translation>打开文件夹</translation>
    </message>
    <message>
        <source>Open in the browser</source>
        <translation>在浏览器中打开</translation>
    </message>
    <message>
        <source>Open in the editor</source>
        <translation>在编辑器中打开</translation>
    </message>
    <message>
        <source>Open it from your file manager.</source>
        <translation>请从文件管理器中打开。</translation>
    </message>
    <message>
        <source>Open pull request…</source>
        <translation>创建拉取请求…</translation>
    </message>
    <message>
        <source>Open the data folder</source>
        <translation>打开数据文件夹</translation>
    </message>
    <message>
        <source>Open the whole log</source>
        <translation>打开完整日志</translation>
    </message>
    <message>
        <source>Open them all in the editor</source>
        <translation>在编辑器中打开全部改动</translation>
    </message>
    <message>
        <source>OpenAI-style URL</source>
        <translation>OpenAI 格式的 URL</translation>
    </message>
    <message>
        <source>Options</source>
        <translation>选项</translation>
    </message>
    <message>
        <source>Or paste or drop images and files here.</source>
        <translation>也可以把图片和文件粘贴或拖到这里。</translation>
    </message>
    <message>
        <source>Other clients&apos; requests at peak</source>
        <translation>其他客户端在高峰时的请求</translation>
    </message>
    <message>
        <source>Other tasks in a failed task&apos;s folder</source>
        <translation>失败任务所在文件夹中的其他任务</translation>
    </message>
    <message>
        <source>Other tasks wait for “{title}”.</source>
        <translation>还有其他任务在等待“{title}”。</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Outside clients, not counted above: {count} requests, cost {cost}, saved {saved}</source>
        <translation>外部客户端（未计入以上数字）：{count} 个请求，费用 {cost}，节省 {saved}</translation>
    </message>
    <message>
        <source>Overwrite my changes to the files in conflict</source>
        <translation>覆盖我对冲突文件的改动</translation>
    </message>
    <message>
        <source>Partly rolled back. Paths changed: {steps}. Conflicts left alone: {conflicts}.</source>
        <translation>已部分回滚。改动的路径：{steps} 个。保持不动的冲突：{conflicts} 个。</translation>
    </message>
    <message>
        <source>Partly rolled back. To undo that: nightshift rollback {id} --to {undo} --yes</source>
        <translation>已部分回滚。要撤销这次回滚：nightshift rollback {id} --to {undo} --yes</translation>
    </message>
    <message>
        <source>Paste the key here</source>
        <translation>在此粘贴密钥</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Pause or cancel it first.</source>
        <translation>请先暂停或取消它。</translation>
    </message>
    <message>
        <source>Pause the queue</source>
        <translation>暂停队列</translation>
    </message>
    <message>
        <source>Pause until off-peak</source>
        <translation>暂停到低谷</translation>
    </message>
    <message>
        <source>Pause {count}</source>
        <translation>暂停 {count} 个</translation>
    </message>
    <message>
        <source>Paused for the peak, until you resume it.</source>
        <translation>因高峰暂停，等待你手动继续。</translation>
    </message>
    <message>
        <source>Paused for the peak, until {time}.</source>
        <translation>因高峰暂停，直到 {time}。</translation>
    </message>
    <message>
        <source>Paused for the peak.</source>
        <translation>因高峰暂停。</translation>
    </message>
    <message>
        <source>Paused with the queue.</source>
        <translation>随队列暂停。</translation>
    </message>
    <message>
        <source>Paused: the daily budget is spent.</source>
        <translation>已暂停：今日预算已用完。</translation>
    </message>
    <message>
        <source>Pausing at its next step.</source>
        <translation>将在下一步暂停。</translation>
    </message>
    <message>
        <source>Peak</source>
        <translation>高峰</translation>
    </message>
    <message>
        <source>Peak for {models}: {hours}</source>
        <translation>{models} 的高峰：{hours}</translation>
    </message>
    <message>
        <source>Peak from {start} to {end}</source>
        <translation>高峰：{start} 至 {end}</translation>
    </message>
    <message>
        <source>Peak hours</source>
        <translation>高峰时段</translation>
    </message>
    <message>
        <source>Peak hours and prices</source>
        <translation>高峰时段和价格</translation>
    </message>
    <message>
        <source>Peak in {left}, at {time}</source>
        <translation>{left}后（{time}）进入高峰</translation>
    </message>
    <message>
        <source>Peak in {left}, at {time} {day}</source>
        <translation>{left}后（{day} {time}）进入高峰</translation>
    </message>
    <message>
        <source>Peak is {hours} in {timezone}, at {peakMultiplier:g} times the price.</source>
        <translation>高峰时段为 {hours}（{timezone}），价格为 {peakMultiplier:g} 倍。</translation>
    </message>
    <message>
        <source>Peak multiplier</source>
        <translation>高峰倍数</translation>
    </message>
    <message>
        <source>Per million tokens at this time, in {currency}:</source>
        <translation>当前时段每百万 token 的价格（{currency}）：</translation>
    </message>
    <message>
        <source>Per million tokens, now</source>
        <translation>当前每百万 token</translation>
    </message>
    <message>
        <source>Per million tokens: input, cache read, output</source>
        <translation>每百万 token：输入、缓存读取、输出</translation>
    </message>
    <message>
        <source>Pin a drop pad</source>
        <translation>固定拖放板</translation>
    </message>
    <message>
        <source>Plain text</source>
        <translation>纯文本</translation>
    </message>
    <message>
        <source>Plug it in.</source>
        <translation>请接上电源。</translation>
    </message>
    <message>
        <source>Point a client at the gate, and its requests wait for off-peak too. It keeps its own key.</source>
        <translation>把客户端指向网关，它的请求也会等到低谷再发送。它仍使用自己的密钥。</translation>
    </message>
    <message>
        <source>Port {port} cannot be used: {error}.</source>
        <translation>无法使用端口 {port}：{error}。</translation>
    </message>
    <message>
        <source>Preflight</source>
        <translation>预检</translation>
    </message>
    <message>
        <source>Preflight found nothing wrong.</source>
        <translation>预检未发现问题。</translation>
    </message>
    <message>
        <source>Preflight has warnings. {coverage}.</source>
        <translation>预检有警告。{coverage}。</translation>
    </message>
    <message>
        <source>Preflight will refuse it unless you fix this. {coverage}.</source>
        <translation>若不修正以下问题，预检将拒绝它。{coverage}。</translation>
    </message>
    <message>
        <source>Preset</source>
        <translation>预设</translation>
    </message>
    <message>
        <source>Presets, for `nightshift provider add NAME`</source>
        <translation>预设，可用 `nightshift provider add NAME` 添加</translation>
    </message>
    <message>
        <source>Prices</source>
        <translation>价格</translation>
    </message>
    <message>
        <source>Priority</source>
        <translation>优先级</translation>
    </message>
    <message>
        <source>Project</source>
        <translation>项目</translation>
    </message>
    <message>
        <source>Project notes</source>
        <translation>项目备注</translation>
    </message>
    <message>
        <source>Project notes…</source>
        <translation>项目备注…</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>提示词</translation>
    </message>
    <message>
        <source>Provider</source>
        <translation>服务商</translation>
    </message>
    <message>
        <source>Public holidays, by country code</source>
        <translation>节假日（国家代码）</translation>
    </message>
    <message>
        <source>Publish this?</source>
        <translation>要发布吗？</translation>
    </message>
    <message>
        <source>Pull before you accept it.</source>
        <translation>接受之前请先拉取。</translation>
    </message>
    <message>
        <source>Pull them into the branch, and try again.</source>
        <translation>请把它们拉取到该分支后重试。</translation>
    </message>
    <message>
        <source>Pull, or use --base {remote}.</source>
        <translation>请先拉取，或使用 --base {remote}。</translation>
    </message>
    <message>
        <source>Push</source>
        <translation>推送</translation>
    </message>
    <message>
        <source>Pushed. Open the pull request at {url}</source>
        <translation>已推送。请在 {url} 创建拉取请求</translation>
    </message>
    <message>
        <source>Pushing…</source>
        <translation>正在推送…</translation>
    </message>
    <message>
        <source>Put a Windows path or a regex in single quotes, where a backslash is only a backslash.</source>
        <translation>请把 Windows 路径或正则表达式放在单引号中，那里的反斜杠没有特殊含义。</translation>
    </message>
    <message>
        <source>Put long values in a file.</source>
        <translation>请把很长的值放进文件。</translation>
    </message>
    <message>
        <source>Put the long part in a file in the task&apos;s folder, and name that file in the prompt.</source>
        <translation>请把较长的部分放到任务文件夹的文件中，并在提示词中提到该文件。</translation>
    </message>
    <message>
        <source>Put the rest in the task&apos;s folder, and name it in the prompt.</source>
        <translation>请把其余文件放进任务的文件夹，并在提示词里写明。</translation>
    </message>
    <message>
        <source>Put the whole prompt in quotes.</source>
        <translation>请把整段提示词放在引号中。</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>Queue paused</source>
        <translation>队列已暂停</translation>
    </message>
    <message>
        <source>Queue the clipboard</source>
        <translation>把剪贴板加入队列</translation>
    </message>
    <message>
        <source>Queue work for a coding agent. It runs when the model is cheap, and in the morning you see what it did and what you saved.</source>
        <translation>把任务交给编程智能体排队执行。它在模型价格低时运行，早上你就能看到它做了什么、省了多少。</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Quit it from its tray menu, or where you started it.</source>
        <translation>请从托盘菜单退出，或在启动它的地方退出。</translation>
    </message>
    <message>
        <source>Quit while a task is running?</source>
        <translation>有任务正在运行，仍要退出吗？</translation>
    </message>
    <message>
        <source>Raise budget…</source>
        <translation>提高预算…</translation>
    </message>
    <message>
        <source>Ranked by their evidence. Accepting one discards the others.</source>
        <translation>按证据排序。接受其中一个会丢弃其余的。</translation>
    </message>
    <message>
        <source>Read its output, then retry or cancel it.</source>
        <translation>请查看它的输出，然后重试或取消。</translation>
    </message>
    <message>
        <source>Read one with `diff ID`. `accept ID` merges it, and discards the others.</source>
        <translation>用 `diff ID` 查看。`accept ID` 会合并它，并丢弃其余尝试。</translation>
    </message>
    <message>
        <source>Read one with `show ID` and `diff ID`. Then `accept`, `discard` or `reply`.</source>
        <translation>用 `show ID` 和 `diff ID` 查看，然后 `accept`、`discard` 或 `reply`。</translation>
    </message>
    <message>
        <source>Read the file, then run `nightshift trust` in its folder to allow it.</source>
        <translation>请先阅读该文件，再在其所在文件夹运行 `nightshift trust`。</translation>
    </message>
    <message>
        <source>Read {path}</source>
        <translation>读取 {path}</translation>
    </message>
    <message>
        <source>Ready</source>
        <translation>已就绪</translation>
    </message>
    <message>
        <source>Recreate it, or cancel its tasks.</source>
        <translation>请重新创建它，或取消其中的任务。</translation>
    </message>
    <message>
        <source>Refused</source>
        <translation>已拒绝</translation>
    </message>
    <message>
        <source>Refused: {action}</source>
        <translation>已拒绝：{action}</translation>
    </message>
    <message>
        <source>Reject</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Rejected.</source>
        <translation>已拒绝。</translation>
    </message>
    <message>
        <source>Release</source>
        <translation>放行</translation>
    </message>
    <message>
        <source>Released.</source>
        <translation>已放行。</translation>
    </message>
    <message>
        <source>Releasing it at peak costs the peak price. That client&apos;s other requests then pass until this peak ends.</source>
        <translation>在高峰时放行会按高峰价计费，并且本次高峰内不再拦截该客户端。</translation>
    </message>
    <message>
        <source>Remember for this project</source>
        <translation>为此项目记住</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Remove one with `nightshift note --remove N`.</source>
        <translation>用 `nightshift note --remove N` 删除一条。</translation>
    </message>
    <message>
        <source>Remove this routine?</source>
        <translation>移除这个例行任务？</translation>
    </message>
    <message>
        <source>Remove {name}</source>
        <translation>移除 {name}</translation>
    </message>
    <message>
        <source>Remove {provider}?</source>
        <translation>移除 {provider} 吗？</translation>
    </message>
    <message>
        <source>Remove…</source>
        <translation>移除…</translation>
    </message>
    <message>
        <source>Rename it.</source>
        <translation>请重命名。</translation>
    </message>
    <message>
        <source>Repeat every</source>
        <translation>重复</translation>
    </message>
    <message>
        <source>Reply</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>Reply to each task separately.</source>
        <translation>请分别回复每个任务。</translation>
    </message>
    <message>
        <source>Reply to it, or add a new task.</source>
        <translation>请回复它，或添加新任务。</translation>
    </message>
    <message>
        <source>Reply to it, or resolve them on its branch.</source>
        <translation>请回复它，或在它的分支上解决这些冲突。</translation>
    </message>
    <message>
        <source>Reply to the agent</source>
        <translation>回复智能体</translation>
    </message>
    <message>
        <source>Reply with 1 comment</source>
        <translation>回复（含 1 条评论）</translation>
    </message>
    <message>
        <source>Reply with another approach.</source>
        <translation>请在回复中给出另一种做法。</translation>
    </message>
    <message>
        <source>Reply with {count} comments</source>
        <translation>回复（含 {count} 条评论）</translation>
    </message>
    <message>
        <source>Report</source>
        <translation>报告</translation>
    </message>
    <message>
        <source>Reports</source>
        <translation>报告</translation>
    </message>
    <message>
        <source>Repository</source>
        <translation>仓库</translation>
    </message>
    <message>
        <source>Requests at peak price: {count}, for {cost}, which is {extra} above off-peak</source>
        <translation>按高峰价计费的请求：{count} 个，共 {cost}，比低谷多 {extra}</translation>
    </message>
    <message>
        <source>Requests estimated from a price list: {count}</source>
        <translation>按价目表估算的请求：{count}</translation>
    </message>
    <message>
        <source>Requests of unknown cost, which no budget counts: {count}.</source>
        <translation>费用未知、因而不计入任何预算的请求：{count} 个。</translation>
    </message>
    <message>
        <source>Requests of unknown cost: {count} (no price, an interrupted reply, or not through the gate)</source>
        <translation>费用未知的请求：{count} 个（没有价格、回复中断，或未经过网关）</translation>
    </message>
    <message>
        <source>Requests: {count}</source>
        <translation>请求数：{count}</translation>
    </message>
    <message>
        <source>Resolve conflicts at night</source>
        <translation>夜间解决冲突</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Restore it from a backup, or move it away to start a new one.</source>
        <translation>请从备份恢复，或把它移走以新建一个。</translation>
    </message>
    <message>
        <source>Restore the work</source>
        <translation>恢复这些改动</translation>
    </message>
    <message>
        <source>Restored</source>
        <translation>已恢复</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Resume at the peak price?</source>
        <translation>按高峰价继续吗？</translation>
    </message>
    <message>
        <source>Resume automatically when the peak ends</source>
        <translation>高峰结束后自动继续</translation>
    </message>
    <message>
        <source>Resume it.</source>
        <translation>请继续队列。</translation>
    </message>
    <message>
        <source>Resume the queue</source>
        <translation>继续队列</translation>
    </message>
    <message>
        <source>Resume {count}</source>
        <translation>继续 {count} 个</translation>
    </message>
    <message>
        <source>Retries per task</source>
        <translation>任务的重试次数</translation>
    </message>
    <message>
        <source>Retry</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Retry it to give it more time.</source>
        <translation>重试可以给它更多时间。</translation>
    </message>
    <message>
        <source>Retry it to start a new conversation.</source>
        <translation>重试会开始一个新对话。</translation>
    </message>
    <message>
        <source>Retry it with a larger one.</source>
        <translation>请提高预算后重试。</translation>
    </message>
    <message>
        <source>Retry it, or add a new task.</source>
        <translation>请重试，或添加新任务。</translation>
    </message>
    <message>
        <source>Retry it, or ask for less at once.</source>
        <translation>请重试，或把任务拆小一些。</translation>
    </message>
    <message>
        <source>Retry it, or reply with another approach.</source>
        <translation>请重试，或在回复中给出另一种做法。</translation>
    </message>
    <message>
        <source>Retry with a larger budget</source>
        <translation>提高预算后重试</translation>
    </message>
    <message>
        <source>Retry {count}</source>
        <translation>重试 {count} 个</translation>
    </message>
    <message>
        <source>Revert</source>
        <translation>还原</translation>
    </message>
    <message>
        <source>Review</source>
        <translation>查看</translation>
    </message>
    <message>
        <source>Revoke trust</source>
        <translation>取消信任</translation>
    </message>
    <message>
        <source>Revoke trust…</source>
        <translation>取消信任…</translation>
    </message>
    <message>
        <source>Roll back</source>
        <translation>回滚</translation>
    </message>
    <message>
        <source>Roll back this task?</source>
        <translation>回滚这个任务吗？</translation>
    </message>
    <message>
        <source>Roll back…</source>
        <translation>回滚…</translation>
    </message>
    <message>
        <source>Rolled back. Paths changed: {steps}. Conflicts left alone: {conflicts}.</source>
        <translation>已回滚。改动的路径：{steps} 个。保持不动的冲突：{conflicts} 个。</translation>
    </message>
    <message>
        <source>Rolled back. To undo that: nightshift rollback {id} --to {undo} --yes</source>
        <translation>已回滚。要撤销这次回滚：nightshift rollback {id} --to {undo} --yes</translation>
    </message>
    <message>
        <source>Routines</source>
        <translation>例行任务</translation>
    </message>
    <message>
        <source>Run `git fetch`, and give --base a name that `git branch -r` lists.</source>
        <translation>请运行 `git fetch`，并为 --base 指定 `git branch -r` 列出的名称。</translation>
    </message>
    <message>
        <source>Run `git init` and commit there, or run the task in place.</source>
        <translation>请在那里运行 `git init` 并提交，或让任务原地运行。</translation>
    </message>
    <message>
        <source>Run `nightshift demo` in a terminal to see why.</source>
        <translation>请在终端中运行 `nightshift demo` 查看原因。</translation>
    </message>
    <message>
        <source>Run `nightshift list` to see whether the command took effect.</source>
        <translation>请用 `nightshift list` 查看命令是否已生效。</translation>
    </message>
    <message>
        <source>Run `nightshift trust` there.</source>
        <translation>请在那里运行 `nightshift trust`。</translation>
    </message>
    <message>
        <source>Run `nightshift update {id}` to have its agent remove the discarded work.</source>
        <translation>运行 `nightshift update {id}` 可让智能体去掉已丢弃的改动。</translation>
    </message>
    <message>
        <source>Run `npm install -g {package}`.</source>
        <translation>请运行 `npm install -g {package}`。</translation>
    </message>
    <message>
        <source>Run again</source>
        <translation>再次运行</translation>
    </message>
    <message>
        <source>Run it in a terminal to see what it waits for.</source>
        <translation>请在终端中运行它，看看它在等什么。</translation>
    </message>
    <message>
        <source>Run it now?</source>
        <translation>立即运行吗？</translation>
    </message>
    <message>
        <source>Run it?</source>
        <translation>运行吗？</translation>
    </message>
    <message>
        <source>Run now</source>
        <translation>立即运行</translation>
    </message>
    <message>
        <source>Run now…</source>
        <translation>立即运行…</translation>
    </message>
    <message>
        <source>Run tasks without the full sandbox?</source>
        <translation>在沙箱不完整的情况下运行任务？</translation>
    </message>
    <message>
        <source>Run that one first.</source>
        <translation>请先运行那个任务。</translation>
    </message>
    <message>
        <source>Run the command once for each.</source>
        <translation>请分别运行这两个命令。</translation>
    </message>
    <message>
        <source>Run them now?</source>
        <translation>立即运行这些任务？</translation>
    </message>
    <message>
        <source>Run without the sandbox…</source>
        <translation>在没有沙箱保护时运行…</translation>
    </message>
    <message>
        <source>Run {count} now…</source>
        <translation>立即运行 {count} 个…</translation>
    </message>
    <message>
        <source>Run {id} is open in {folder}</source>
        <translation>作业 {id} 正在 {folder} 中进行</translation>
    </message>
    <message>
        <source>Run {id} is open. Every change here counts as its work until `brief --close`.</source>
        <translation>作业 {id} 已开始。在运行 `nightshift brief --close` 之前，这里的所有改动都计入该作业。</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>Running a task now is switched off in the settings.</source>
        <translation>设置中已关闭“立即运行”。</translation>
    </message>
    <message>
        <source>Running preflight…</source>
        <translation>正在预检…</translation>
    </message>
    <message>
        <source>Running the joint check…</source>
        <translation>正在运行联合检查…</translation>
    </message>
    <message>
        <source>Same as the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Same as the tariff</source>
        <translation>沿用资费的设定</translation>
    </message>
    <message>
        <source>Sandbox</source>
        <translation>沙箱</translation>
    </message>
    <message>
        <source>Sat</source>
        <translation>周六</translation>
    </message>
    <message>
        <source>Saturday</source>
        <translation>周六</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Save as nightshift.toml</source>
        <translation>保存为 nightshift.toml</translation>
    </message>
    <message>
        <source>Save the files instead.</source>
        <translation>请改为另存这些文件。</translation>
    </message>
    <message>
        <source>Save to a folder…</source>
        <translation>保存到文件夹…</translation>
    </message>
    <message>
        <source>Saved</source>
        <translation>节省</translation>
    </message>
    <message>
        <source>Saved as {path}</source>
        <translation>已保存为 {path}</translation>
    </message>
    <message>
        <source>Saved by day</source>
        <translation>每日节省</translation>
    </message>
    <message>
        <source>Saved compared with the peak price: {saved}</source>
        <translation>比高峰价节省：{saved}</translation>
    </message>
    <message>
        <source>Saved in nightshift.toml, in {folder}.</source>
        <translation>已保存到 {folder} 的 nightshift.toml。</translation>
    </message>
    <message>
        <source>Saved in {folder}.</source>
        <translation>已保存到 {folder}。</translation>
    </message>
    <message>
        <source>Saved {amount}</source>
        <translation>节省了 {amount}</translation>
    </message>
    <message>
        <source>Saved.</source>
        <translation>已保存。</translation>
    </message>
    <message>
        <source>Saves the checks, the budget and where it works as this project&apos;s defaults.</source>
        <translation>把检查、预算和工作位置保存为此项目的默认值。</translation>
    </message>
    <message>
        <source>Say what the agent should do.</source>
        <translation>请说明智能体要做什么。</translation>
    </message>
    <message>
        <source>Say what the agents here should know.</source>
        <translation>请写下这里的智能体应当知道的事。</translation>
    </message>
    <message>
        <source>Say which tasks to accept.</source>
        <translation>请说明要接受哪些任务。</translation>
    </message>
    <message>
        <source>Say which work to publish.</source>
        <translation>请说明要发布哪些改动。</translation>
    </message>
    <message>
        <source>Say which work to try.</source>
        <translation>请说明要试用哪些改动。</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Second opinion</source>
        <translation>第二意见</translation>
    </message>
    <message>
        <source>See `nightshift sandbox`.</source>
        <translation>请查看 `nightshift sandbox`。</translation>
    </message>
    <message>
        <source>See that task</source>
        <translation>查看那个任务</translation>
    </message>
    <message>
        <source>See the changes, and the plan for undoing them:</source>
        <translation>查看改动和撤销计划：</translation>
    </message>
    <message>
        <source>See them with `nightshift note --list`.</source>
        <translation>用 `nightshift note --list` 查看。</translation>
    </message>
    <message>
        <source>Send a test</source>
        <translation>发送测试通知</translation>
    </message>
    <message>
        <source>Send the one in server.json.</source>
        <translation>请发送 server.json 中的令牌。</translation>
    </message>
    <message>
        <source>Server</source>
        <translation>服务器</translation>
    </message>
    <message>
        <source>Set a new key or top up the account, then retry it.</source>
        <translation>请设置新密钥或给账户充值，然后重试它。</translation>
    </message>
    <message>
        <source>Set a new key, then retry the task.</source>
        <translation>请设置新密钥，然后重试任务。</translation>
    </message>
    <message>
        <source>Set allow_run_now = true in config.toml.</source>
        <translation>请在 config.toml 中设置 allow_run_now = true。</translation>
    </message>
    <message>
        <source>Set another port in config.toml; 0 picks a free one.</source>
        <translation>请在 config.toml 中换一个端口；填 0 会自动选用空闲端口。</translation>
    </message>
    <message>
        <source>Set key and retry…</source>
        <translation>设置密钥并重试…</translation>
    </message>
    <message>
        <source>Set up</source>
        <translation>已设置</translation>
    </message>
    <message>
        <source>Set up…</source>
        <translation>设置…</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Settings…</source>
        <translation>设置…</translation>
    </message>
    <message>
        <source>Setup command</source>
        <translation>准备命令</translation>
    </message>
    <message>
        <source>Shell task {id}</source>
        <translation>shell 任务 {id}</translation>
    </message>
    <message>
        <source>Shorten it, or put it in the project&apos;s AGENTS.md.</source>
        <translation>请缩短，或写入项目的 AGENTS.md。</translation>
    </message>
    <message>
        <source>Shorten it.</source>
        <translation>请缩短。</translation>
    </message>
    <message>
        <source>Shorten them, or raise context_tokens from {limit}.</source>
        <translation>请缩短它们，或调高 context_tokens（现为 {limit}）。</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>查看</translation>
    </message>
    <message>
        <source>Show all</source>
        <translation>显示全部</translation>
    </message>
    <message>
        <source>Show balance</source>
        <translation>显示余额</translation>
    </message>
    <message>
        <source>Show the lines below</source>
        <translation>显示下面的行</translation>
    </message>
    <message>
        <source>Shown below</source>
        <translation>正在显示</translation>
    </message>
    <message>
        <source>Side by side</source>
        <translation>并排显示</translation>
    </message>
    <message>
        <source>Sign in by running it once in a terminal, then retry the task.</source>
        <translation>在终端里运行它一次并登录，然后重试任务。</translation>
    </message>
    <message>
        <source>Since {time}</source>
        <translation>自 {time} 起</translation>
    </message>
    <message>
        <source>Skills: {names}</source>
        <translation>技能：{names}</translation>
    </message>
    <message>
        <source>Skip for now</source>
        <translation>暂时跳过</translation>
    </message>
    <message>
        <source>Skipped or incomplete</source>
        <translation>跳过或不完整的项目</translation>
    </message>
    <message>
        <source>Skipped {counts}</source>
        <translation>已跳过 {counts}</translation>
    </message>
    <message>
        <source>Skipped {time}: {reason}</source>
        <translation>{time} 已跳过：{reason}</translation>
    </message>
    <message>
        <source>Slower, and half the price at OpenAI and Gemini. Tasks wait when the tier is full.</source>
        <translation>速度较慢，在 OpenAI 和 Gemini 为半价。没有容量时任务会等待。</translation>
    </message>
    <message>
        <source>Snapshots are off, so nothing can be undone.</source>
        <translation>快照已关闭，因此无法撤销。</translation>
    </message>
    <message>
        <source>Snapshots, for --to:</source>
        <translation>可用于 --to 的快照：</translation>
    </message>
    <message>
        <source>Some have begun, so the folder cannot change.</source>
        <translation>有些任务已经开始，因此不能更改文件夹。</translation>
    </message>
    <message>
        <source>Some of its changes cannot be rolled back. `nightshift brief {id}` lists them.</source>
        <translation>它的部分改动无法回滚。详见 `nightshift brief {id}`。</translation>
    </message>
    <message>
        <source>Some of the work is restored. Conflicts left alone: {conflicts}.</source>
        <translation>已恢复部分改动。保持不动的冲突：{conflicts} 个。</translation>
    </message>
    <message>
        <source>Source and tests cannot be told apart in {paths}, so the old tests could not be run alone.</source>
        <translation>{paths} 中的源代码和测试无法分开，因此不能单独运行原来的测试。</translation>
    </message>
    <message>
        <source>Source: {source}</source>
        <translation>来源：{source}</translation>
    </message>
    <message>
        <source>Spent today: {spent} of {limit}</source>
        <translation>今日花费：{spent} / {limit}</translation>
    </message>
    <message>
        <source>Spreadsheet (CSV)</source>
        <translation>电子表格（CSV）</translation>
    </message>
    <message>
        <source>Start Nightshift from Finder or Terminal.</source>
        <translation>请从访达或终端启动 Nightshift。</translation>
    </message>
    <message>
        <source>Start Nightshift from a desktop, or run `nightshift serve`, which needs no display.</source>
        <translation>请在桌面中启动 Nightshift，或运行不需要桌面的 `nightshift serve`。</translation>
    </message>
    <message>
        <source>Start `nightshift` or `nightshift serve`.</source>
        <translation>请启动 `nightshift` 或 `nightshift serve`。</translation>
    </message>
    <message>
        <source>Start at login</source>
        <translation>登录时启动</translation>
    </message>
    <message>
        <source>Start from</source>
        <translation>起点分支</translation>
    </message>
    <message>
        <source>Start from a ready-made chore</source>
        <translation>从任务模板开始</translation>
    </message>
    <message>
        <source>Start it from a terminal to see why.</source>
        <translation>请从终端启动它以查看原因。</translation>
    </message>
    <message>
        <source>Start it with `nightshift`.</source>
        <translation>请用 `nightshift` 启动它。</translation>
    </message>
    <message>
        <source>Start one with: nightshift add --chore lint --every night</source>
        <translation>创建方法：nightshift add --chore lint --every night</translation>
    </message>
    <message>
        <source>Start tasks only between</source>
        <translation>只在此时段启动任务</translation>
    </message>
    <message>
        <source>Starting in a moment.</source>
        <translation>即将开始。</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Stay in the task&apos;s folder. Use cd within a command, or full paths.</source>
        <translation>请留在任务的文件夹中。可在命令内使用 cd，或使用完整路径。</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>Steps that failed and were undone</source>
        <translation>失败并已撤销的步骤</translation>
    </message>
    <message>
        <source>Still kept: {path}</source>
        <translation>仍保留：{path}</translation>
    </message>
    <message>
        <source>Stop it to use the tray app.</source>
        <translation>要使用托盘应用，请先停止它。</translation>
    </message>
    <message>
        <source>Stop trusting this project?</source>
        <translation>不再信任此项目？</translation>
    </message>
    <message>
        <source>Store the key with `nightshift key set {name}`, or set {keyEnv}.</source>
        <translation>请用 `nightshift key set {name}` 保存密钥，或设置 {keyEnv}。</translation>
    </message>
    <message>
        <source>Such as 09:00-12:00, 22:00-06:00</source>
        <translation>例如 09:00-12:00, 22:00-06:00</translation>
    </message>
    <message>
        <source>Suggested from the project&apos;s files. Click to add it as a check.</source>
        <translation>根据项目文件给出的建议。点击即可加为检查。</translation>
    </message>
    <message>
        <source>Suggested; --save adds them to nightshift.toml:</source>
        <translation>建议的检查，--save 会把它们加入 nightshift.toml：</translation>
    </message>
    <message>
        <source>Sun</source>
        <translation>周日</translation>
    </message>
    <message>
        <source>Sunday</source>
        <translation>周日</translation>
    </message>
    <message>
        <source>Switch to a branch, or name one with --base.</source>
        <translation>请切换到一个分支，或用 --base 指定。</translation>
    </message>
    <message>
        <source>Switch to another branch there first.</source>
        <translation>请先在那里切换到其他分支。</translation>
    </message>
    <message>
        <source>Take it out of the variable, and start Nightshift again.</source>
        <translation>请把它从这个变量里去掉，再重新启动 Nightshift。</translation>
    </message>
    <message>
        <source>Takes effect at once.</source>
        <translation>立即生效。</translation>
    </message>
    <message>
        <source>Tariff</source>
        <translation>资费</translation>
    </message>
    <message>
        <source>Task</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Task queued</source>
        <translation>任务已加入队列</translation>
    </message>
    <message>
        <source>Task {id}</source>
        <translation>任务 {id}</translation>
    </message>
    <message>
        <source>Task {id} did not change {files}.</source>
        <translation>任务 {id} 没有更改 {files}。</translation>
    </message>
    <message>
        <source>Task {id} did not keep {files}.</source>
        <translation>任务 {id} 没有保留 {files}。</translation>
    </message>
    <message>
        <source>Task {id} has already begun.</source>
        <translation>任务 {id} 已经开始。</translation>
    </message>
    <message>
        <source>Task {id} has begun, so only its checks and its budget can be changed.</source>
        <translation>任务 {id} 已经开始，只能更改它的检查和预算。</translation>
    </message>
    <message>
        <source>Task {id} has left no branch.</source>
        <translation>任务 {id} 没有留下分支。</translation>
    </message>
    <message>
        <source>Task {id} has no branch that is waiting for review.</source>
        <translation>任务 {id} 没有待审阅的分支。</translation>
    </message>
    <message>
        <source>Task {id} has no branch.</source>
        <translation>任务 {id} 没有分支。</translation>
    </message>
    <message>
        <source>Task {id} has no kept files.</source>
        <translation>任务 {id} 没有保留的文件。</translation>
    </message>
    <message>
        <source>Task {id} has not ended.</source>
        <translation>任务 {id} 尚未结束。</translation>
    </message>
    <message>
        <source>Task {id} is already merged into its base.</source>
        <translation>任务 {id} 已合并到它的基础分支。</translation>
    </message>
    <message>
        <source>Task {id} is not accepted.</source>
        <translation>任务 {id} 尚未被接受。</translation>
    </message>
    <message>
        <source>Task {id} is running.</source>
        <translation>任务 {id} 正在运行。</translation>
    </message>
    <message>
        <source>Task {id} is still working in its copy.</source>
        <translation>任务 {id} 仍在它的副本中工作。</translation>
    </message>
    <message>
        <source>Task {id} is working in this folder.</source>
        <translation>任务 {id} 正在这个文件夹中工作。</translation>
    </message>
    <message>
        <source>Task {id} is {status}, so `{control}` does not apply to it.</source>
        <translation>任务 {id} 的状态是“{status}”，不能执行 `{control}`。</translation>
    </message>
    <message>
        <source>Task {id} was discarded.</source>
        <translation>任务 {id} 已被丢弃。</translation>
    </message>
    <message>
        <source>Tasks</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Tasks at once</source>
        <translation>同时运行的任务数</translation>
    </message>
    <message>
        <source>Tasks changed: {count}</source>
        <translation>已更改 {count} 个任务</translation>
    </message>
    <message>
        <source>Tasks done: {done} of {total}, for {cost}.</source>
        <translation>完成了 {total} 个任务中的 {done} 个，花费 {cost}。</translation>
    </message>
    <message>
        <source>Tasks for {provider} cannot run until you enter another.</source>
        <translation>在你输入新密钥之前，{provider} 的任务无法运行。</translation>
    </message>
    <message>
        <source>Tasks not yet decided: {count}, for {cost}</source>
        <translation>尚未决定的任务：{count} 个，共 {cost}</translation>
    </message>
    <message>
        <source>Tasks queued: {count}</source>
        <translation>已加入队列：{count} 个任务</translation>
    </message>
    <message>
        <source>Tasks that are queued for it will be blocked.</source>
        <translation>为它排队的任务将会受阻。</translation>
    </message>
    <message>
        <source>Tasks that build on each other need the same base, and these have several: {bases}.</source>
        <translation>相互依赖的任务必须使用同一个基础分支，而这些任务有多个：{bases}。</translation>
    </message>
    <message>
        <source>Tasks that changed nothing: {count}, for {cost}</source>
        <translation>没有改动的任务：{count} 个，共 {cost}</translation>
    </message>
    <message>
        <source>Tasks that wait for “{title}”, which needs you: {count}.</source>
        <translation>有 {count} 个任务在等“{title}”，而它需要你处理。</translation>
    </message>
    <message>
        <source>Tasks that you have reviewed are in the queue, under Finished.</source>
        <translation>已审阅的任务在“队列”页的“已结束”下。</translation>
    </message>
    <message>
        <source>Tasks use it with `--provider {name}`. To make it the default, add it again with `--default`.</source>
        <translation>任务加上 `--provider {name}` 即可使用它。带 `--default` 再添加一次，可设为默认。</translation>
    </message>
    <message>
        <source>Tasks whose decision is no longer known: {count}, for {cost}</source>
        <translation>已无法得知决定的任务：{count} 个，共 {cost}</translation>
    </message>
    <message>
        <source>Tasks will use {model} at {name}.</source>
        <translation>任务将使用 {name} 的 {model}。</translation>
    </message>
    <message>
        <source>Tasks with no check, whose work will not be tested: {count}.</source>
        <translation>有 {count} 个任务没有检查，其改动得不到测试。</translation>
    </message>
    <message>
        <source>Test and store</source>
        <translation>测试并保存</translation>
    </message>
    <message>
        <source>That address comes from {variable}.</source>
        <translation>这个地址来自 {variable}。</translation>
    </message>
    <message>
        <source>That did not work</source>
        <translation>操作没有成功</translation>
    </message>
    <message>
        <source>That is not a URL that Apprise knows.</source>
        <translation>Apprise 不认识这个 URL。</translation>
    </message>
    <message>
        <source>That is not allowed in this project.</source>
        <translation>此项目并未允许该项。</translation>
    </message>
    <message>
        <source>That is not an API key.</source>
        <translation>这不是 API 密钥。</translation>
    </message>
    <message>
        <source>That is not text.</source>
        <translation>这不是文本。</translation>
    </message>
    <message>
        <source>That matches more than one address.</source>
        <translation>符合的地址不止一个。</translation>
    </message>
    <message>
        <source>That would make a cycle, in which task {id} waits for itself.</source>
        <translation>这会形成循环，使任务 {id} 等待它自己。</translation>
    </message>
    <message>
        <source>That would touch your uncommitted edits in {files}, so nothing was changed.</source>
        <translation>这会影响你在 {files} 中未提交的修改，因此没有做任何改动。</translation>
    </message>
    <message>
        <source>The Python environment {folder} is not copied, so the copy shares it with you. A .venv in the repository would be copied.</source>
        <translation>Python 环境 {folder} 不会被复制，因此副本会与你共用它。仓库内的 .venv 则会被复制。</translation>
    </message>
    <message>
        <source>The account has no balance left.</source>
        <translation>账户余额已用完。</translation>
    </message>
    <message>
        <source>The account has no balance or quota left. Top it up.</source>
        <translation>账户的余额或额度已用完。请充值。</translation>
    </message>
    <message>
        <source>The address is stored. `nightshift notify test` sends a test notice.</source>
        <translation>地址已保存。可用 `nightshift notify test` 发送测试通知。</translation>
    </message>
    <message>
        <source>The agent aborted its turn.</source>
        <translation>智能体中止了这一轮。</translation>
    </message>
    <message>
        <source>The agent answered, but the gate saw no request, so the cost is unknown.</source>
        <translation>智能体给出了回答，但网关没有收到请求，因此费用未知。</translation>
    </message>
    <message>
        <source>The agent asked to leave its sandbox, and was refused.</source>
        <translation>智能体请求离开沙箱，已被拒绝。</translation>
    </message>
    <message>
        <source>The agent cannot reopen a conversation.</source>
        <translation>该智能体无法重新打开对话。</translation>
    </message>
    <message>
        <source>The agent kept repeating the same action.</source>
        <translation>智能体一直在重复同一个操作。</translation>
    </message>
    <message>
        <source>The agent stopped unexpectedly.</source>
        <translation>智能体意外停止。</translation>
    </message>
    <message>
        <source>The agent stops at once. What it has changed stays, and can be rolled back.</source>
        <translation>智能体会立即停止。它已做的改动会保留，也可以回滚。</translation>
    </message>
    <message>
        <source>The agent will not work until you sign in to it.</source>
        <translation>智能体需要你先登录才能工作。</translation>
    </message>
    <message>
        <source>The agent {agent} needs a provider with {wire}_url, and {provider} has none.</source>
        <translation>智能体 {agent} 需要设有 {wire}_url 的服务商，而 {provider} 没有。</translation>
    </message>
    <message>
        <source>The answer kept hitting the output limit.</source>
        <translation>回答一再触及输出上限。</translation>
    </message>
    <message>
        <source>The balance is {balance}, and the night may cost {cost}.</source>
        <translation>余额为 {balance}，而今晚可能花费 {cost}。</translation>
    </message>
    <message>
        <source>The balance is {balance}.</source>
        <translation>余额为 {balance}。</translation>
    </message>
    <message>
        <source>The balance of {balance} does not cover the budget of {budget}.</source>
        <translation>余额 {balance} 不足以支付预算 {budget}。</translation>
    </message>
    <message>
        <source>The base already had the changes of &quot;{title}&quot; when it was accepted.</source>
        <translation>接受“{title}”时，基础分支已经包含这些改动。</translation>
    </message>
    <message>
        <source>The base kept getting new commits while the checks ran.</source>
        <translation>检查运行期间，基础分支不断有新的提交。</translation>
    </message>
    <message>
        <source>The branch &quot;{branch}&quot; has no file in {folder}.</source>
        <translation>分支“{branch}”在 {folder} 中没有任何文件。</translation>
    </message>
    <message>
        <source>The branch &quot;{branch}&quot; is checked out in {folder}.</source>
        <translation>分支“{branch}”正在 {folder} 中检出。</translation>
    </message>
    <message>
        <source>The branch &quot;{branch}&quot; is no longer in {folder}.</source>
        <translation>分支“{branch}”已不在 {folder} 中。</translation>
    </message>
    <message>
        <source>The brief has their output.</source>
        <translation>简报中有检查的输出。</translation>
    </message>
    <message>
        <source>The budget cannot be enforced, because the model {model} has no price.</source>
        <translation>模型 {model} 没有价格，预算无法生效。</translation>
    </message>
    <message>
        <source>The bundled agent cannot be found: {error}.</source>
        <translation>找不到内置的智能体：{error}。</translation>
    </message>
    <message>
        <source>The certificate of {host} is not trusted: {why}. Make sure that the clock is right. If your network inspects traffic, add its certificate to the system&apos;s trust store.</source>
        <translation>{host} 的证书不受信任：{why}。请确认系统时间正确。如果你的网络会审查流量，请把它的证书加入系统信任库。</translation>
    </message>
    <message>
        <source>The checks could not be run for a comparison with the base.</source>
        <translation>无法运行检查来与基础分支对比。</translation>
    </message>
    <message>
        <source>The checks pass in your folder. Only work on a branch can be proven.</source>
        <translation>检查在你的文件夹中通过。只有分支上的改动才能被证实。</translation>
    </message>
    <message>
        <source>The checks pass, but none of them shows that the change was needed. That is usual for docs or new tests.</source>
        <translation>检查通过，但没有哪项检查能证明这项改动是必要的。修改文档或补充测试时通常如此。</translation>
    </message>
    <message>
        <source>The clipboard is empty, or this desktop lets only the active window read it.</source>
        <translation>剪贴板是空的，或者此桌面只允许当前窗口读取剪贴板。</translation>
    </message>
    <message>
        <source>The clipboard is empty.</source>
        <translation>剪贴板是空的。</translation>
    </message>
    <message>
        <source>The command failed.</source>
        <translation>命令失败。</translation>
    </message>
    <message>
        <source>The command is too large to judge: the limits are {length} characters, {nesting} levels of nesting and {steps} commands and words. Split it up.</source>
        <translation>命令过大，无法判断：上限为 {length} 个字符、{nesting} 层嵌套、{steps} 个命令和词。请拆开。</translation>
    </message>
    <message>
        <source>The command that opens a folder, such as code or zed.</source>
        <translation>用来打开文件夹的命令，例如 code 或 zed。</translation>
    </message>
    <message>
        <source>The command was interrupted, and running it again would repeat its effects.</source>
        <translation>命令被中断了，再次运行会重复它的效果。</translation>
    </message>
    <message>
        <source>The commit message is empty.</source>
        <translation>提交说明是空的。</translation>
    </message>
    <message>
        <source>The commits could not be signed, so nothing was changed. {error}</source>
        <translation>无法为提交签名，因此没有做任何改动。{error}</translation>
    </message>
    <message>
        <source>The contract does not allow a push. Leave the commits for the user.</source>
        <translation>契约不允许推送。请把提交留给用户处理。</translation>
    </message>
    <message>
        <source>The contract does not allow that. Find a safer way, or leave it for the user.</source>
        <translation>契约不允许这样做。请换一种更安全的做法，或留给用户处理。</translation>
    </message>
    <message>
        <source>The contract forbids &quot;{rule}&quot;.</source>
        <translation>契约禁止“{rule}”。</translation>
    </message>
    <message>
        <source>The copy has no .env. If it needs one, put `copy = [&quot;.env&quot;]` under [delivery].</source>
        <translation>副本中没有 .env。如果需要，请在 [delivery] 下写上 `copy = [&quot;.env&quot;]`。</translation>
    </message>
    <message>
        <source>The copy in {folder} is kept, because you have edited it.</source>
        <translation>{folder} 中的副本有你的修改，因此保留。</translation>
    </message>
    <message>
        <source>The cost of three of its requests is unknown, so its budget cannot be enforced.</source>
        <translation>它有三个请求的费用未知，因此预算无法生效。</translation>
    </message>
    <message>
        <source>The cost of {model} is estimated, in USD.</source>
        <translation>{model} 的费用为估算值，以美元计。</translation>
    </message>
    <message>
        <source>The current branch</source>
        <translation>当前分支</translation>
    </message>
    <message>
        <source>The current folder no longer exists.</source>
        <translation>当前文件夹已不存在。</translation>
    </message>
    <message>
        <source>The daily budget is spent. Raise daily_budget, or wait for tomorrow.</source>
        <translation>今日预算已用完。请调高 daily_budget，或等到明天。</translation>
    </message>
    <message>
        <source>The daily budget is spent. Waiting for tomorrow.</source>
        <translation>今日预算已用完，等待明天。</translation>
    </message>
    <message>
        <source>The database {path} is damaged: {finding}.</source>
        <translation>数据库 {path} 已损坏：{finding}。</translation>
    </message>
    <message>
        <source>The demo did not finish.</source>
        <translation>演示没有完成。</translation>
    </message>
    <message>
        <source>The demo&apos;s few scripted commands run without a sandbox.</source>
        <translation>演示中的几条脚本命令将不在沙箱中运行。</translation>
    </message>
    <message>
        <source>The desktop has no program that opens {path}.</source>
        <translation>桌面上没有能打开 {path} 的程序。</translation>
    </message>
    <message>
        <source>The disk is full.</source>
        <translation>磁盘已满。</translation>
    </message>
    <message>
        <source>The disk that holds {path} has no room for a snapshot.</source>
        <translation>{path} 所在的磁盘放不下快照。</translation>
    </message>
    <message>
        <source>The editor {editor} did not start.</source>
        <translation>编辑器 {editor} 未能启动。</translation>
    </message>
    <message>
        <source>The file has a no-break or full-width space. Type an ordinary space there.</source>
        <translation>文件中有不换行空格或全角空格。请在那里改用普通空格。</translation>
    </message>
    <message>
        <source>The folder {path} does not exist.</source>
        <translation>文件夹 {path} 不存在。</translation>
    </message>
    <message>
        <source>The gate saw no request from {program}. If it used a model, its own settings bypassed the gate.</source>
        <translation>网关没有收到 {program} 的请求。如果它用了模型，那是它自己的设置绕过了网关。</translation>
    </message>
    <message>
        <source>The git-ignored files that it made exceed the size limit, so its copy is kept in {folder}.</source>
        <translation>它生成的被 git 忽略的文件超过了大小上限，因此副本保留在 {folder}。</translation>
    </message>
    <message>
        <source>The git-ignored files that it made were not merged. `nightshift kept {id} --save FOLDER` copies them.</source>
        <translation>它生成的被 git 忽略的文件没有合并。可用 `nightshift kept {id} --save FOLDER` 复制出来。</translation>
    </message>
    <message>
        <source>The guard allowed the command, and it ran.</source>
        <translation>守卫放行了命令，命令已运行。</translation>
    </message>
    <message>
        <source>The guard cannot parse this. Correct its syntax, or write it in a simpler way.</source>
        <translation>守卫无法解析这个操作。请更正语法，或换一种更简单的写法。</translation>
    </message>
    <message>
        <source>The guard cannot read PowerShell, because tree-sitter-powershell does not load. Its commands are refused until you install Nightshift again.</source>
        <translation>守卫无法解析 PowerShell，因为 tree-sitter-powershell 加载失败。重新安装 Nightshift 之前，PowerShell 命令都会被拒绝。</translation>
    </message>
    <message>
        <source>The guard cannot read commands for {shell}.</source>
        <translation>守卫无法解析 {shell} 的命令。</translation>
    </message>
    <message>
        <source>The guard cannot see what {subject} does.</source>
        <translation>守卫看不到 {subject} 会做什么。</translation>
    </message>
    <message>
        <source>The guard cannot tell which path {subject} is. Spell the path out in full.</source>
        <translation>守卫无法确定 {subject} 是哪个路径。请写出完整路径。</translation>
    </message>
    <message>
        <source>The guard did not load into the agent, so nothing was run.</source>
        <translation>守卫未能载入智能体，因此没有运行任何内容。</translation>
    </message>
    <message>
        <source>The guard refuses the planned command `{action}`. {reason}</source>
        <translation>守卫拒绝了计划中的命令 `{action}`。{reason}</translation>
    </message>
    <message>
        <source>The guard was asked, but the command did not write its file.</source>
        <translation>守卫已作出判定，但命令没有写出文件。</translation>
    </message>
    <message>
        <source>The guard was not asked about any command.</source>
        <translation>守卫没有收到任何需要判定的命令。</translation>
    </message>
    <message>
        <source>The hours in queue.hours are never off-peak.</source>
        <translation>queue.hours 设定的时段内没有低谷。</translation>
    </message>
    <message>
        <source>The hours in queue.hours are never off-peak. Run it now, or change them.</source>
        <translation>queue.hours 设定的时段内没有低谷。请立即运行，或修改该设置。</translation>
    </message>
    <message>
        <source>The joint check has not run yet. Run it with `nightshift together`.</source>
        <translation>尚未进行联合检查。可运行 `nightshift together`。</translation>
    </message>
    <message>
        <source>The key &quot;{key}&quot; is given twice.</source>
        <translation>键“{key}”出现了两次。</translation>
    </message>
    <message>
        <source>The key is deleted.</source>
        <translation>密钥已删除。</translation>
    </message>
    <message>
        <source>The key is stored. `nightshift doctor` tests it.</source>
        <translation>密钥已保存。可用 `nightshift doctor` 测试。</translation>
    </message>
    <message>
        <source>The key works.</source>
        <translation>密钥可用。</translation>
    </message>
    <message>
        <source>The key works. Balance: {balance}</source>
        <translation>密钥可用。余额：{balance}</translation>
    </message>
    <message>
        <source>The keyring has no key for {provider}.</source>
        <translation>密钥环中没有 {provider} 的密钥。</translation>
    </message>
    <message>
        <source>The keyring is locked or does not answer: {error}.</source>
        <translation>密钥环已锁定或没有响应：{error}。</translation>
    </message>
    <message>
        <source>The last notice did not arrive. Make sure that the URL is right and the network is up.</source>
        <translation>上一条通知没有送达。请确认 URL 正确且网络可用。</translation>
    </message>
    <message>
        <source>The last notice was sent.</source>
        <translation>上一条通知已发出。</translation>
    </message>
    <message>
        <source>The last valid settings are still in use.</source>
        <translation>仍在使用上一次有效的设置。</translation>
    </message>
    <message>
        <source>The list has no items.</source>
        <translation>清单里没有任何一项。</translation>
    </message>
    <message>
        <source>The list has no open item. {skipped}.</source>
        <translation>清单中没有待办项。{skipped}。</translation>
    </message>
    <message>
        <source>The list has {count} items, and the most at a time is {limit}.</source>
        <translation>清单有 {count} 项，而一次最多 {limit} 项。</translation>
    </message>
    <message>
        <source>The list is too long.</source>
        <translation>列表太长。</translation>
    </message>
    <message>
        <source>The maximum number of tasks is already running.</source>
        <translation>同时运行的任务数已达上限。</translation>
    </message>
    <message>
        <source>The model gave no answer, or only reasoning, even when asked again.</source>
        <translation>模型没有给出回答，或只有思考过程，再次询问后依然如此。</translation>
    </message>
    <message>
        <source>The model gave no answer.</source>
        <translation>模型没有给出回答。</translation>
    </message>
    <message>
        <source>The model was scripted, so nothing was really spent.</source>
        <translation>模型按脚本作答，没有产生实际费用。</translation>
    </message>
    <message>
        <source>The model {model} has no price, so its cost shows as unknown. Add one under [tariffs].</source>
        <translation>模型 {model} 没有价格，费用将显示为未知。请在 [tariffs] 下添加。</translation>
    </message>
    <message>
        <source>The name of the folder {path} is not UTF-8.</source>
        <translation>文件夹 {path} 的名称不是 UTF-8。</translation>
    </message>
    <message>
        <source>The network may want you to sign in, or the provider&apos;s URL may be wrong.</source>
        <translation>可能是网络需要登录，也可能是服务商的 URL 有误。</translation>
    </message>
    <message>
        <source>The next 24 hours</source>
        <translation>未来 24 小时</translation>
    </message>
    <message>
        <source>The night ended before the update did.</source>
        <translation>更新完成前夜间时段已结束。</translation>
    </message>
    <message>
        <source>The note is empty.</source>
        <translation>备注是空的。</translation>
    </message>
    <message>
        <source>The number is too large.</source>
        <translation>数值太大。</translation>
    </message>
    <message>
        <source>The number is too small.</source>
        <translation>数值太小。</translation>
    </message>
    <message>
        <source>The one that your account is billed in. Amounts are never converted.</source>
        <translation>你的账户所用的计费货币。金额从不换算。</translation>
    </message>
    <message>
        <source>The original tests fail: {failed}. They pass only with the task&apos;s changes to {paths}.</source>
        <translation>原来的测试未通过：{failed}。加上任务对 {paths} 的改动后才通过。</translation>
    </message>
    <message>
        <source>The path is outside the provider&apos;s base URL.</source>
        <translation>这个路径超出了服务商的基础 URL。</translation>
    </message>
    <message>
        <source>The plan</source>
        <translation>计划</translation>
    </message>
    <message>
        <source>The program {program} was not found.</source>
        <translation>找不到程序 {program}。</translation>
    </message>
    <message>
        <source>The project is not trusted.</source>
        <translation>此项目未受信任。</translation>
    </message>
    <message>
        <source>The project&apos;s dependencies could not be installed: {why}.</source>
        <translation>无法安装项目的依赖：{why}。</translation>
    </message>
    <message>
        <source>The prompt</source>
        <translation>提示词</translation>
    </message>
    <message>
        <source>The prompt and instruction files come to about {tokens} tokens.</source>
        <translation>提示词和指令文件合计约 {tokens} 个 token。</translation>
    </message>
    <message>
        <source>The prompt is binary data, not UTF-8 text.</source>
        <translation>提示词是二进制数据，不是 UTF-8 文本。</translation>
    </message>
    <message>
        <source>The prompt is empty.</source>
        <translation>提示词是空的。</translation>
    </message>
    <message>
        <source>The prompt is larger than 100 KB.</source>
        <translation>提示词超过了 100 KB。</translation>
    </message>
    <message>
        <source>The provider cannot be reached.</source>
        <translation>无法连接服务商。</translation>
    </message>
    <message>
        <source>The provider could not answer.</source>
        <translation>服务商未能作答。</translation>
    </message>
    <message>
        <source>The provider gives no balance in {currency}.</source>
        <translation>服务商没有提供 {currency} 余额。</translation>
    </message>
    <message>
        <source>The provider has no free way to test a key.</source>
        <translation>这个服务商没有免费测试密钥的办法。</translation>
    </message>
    <message>
        <source>The provider is busy or down.</source>
        <translation>服务商繁忙或已宕机。</translation>
    </message>
    <message>
        <source>The provider redirects to {url}. Sign in to the network if it asks, or put the provider&apos;s final URL in config.toml.</source>
        <translation>服务商重定向到 {url}。如果网络要求登录，请先登录；否则请把服务商的最终 URL 写入 config.toml。</translation>
    </message>
    <message>
        <source>The provider refused the key.</source>
        <translation>服务商拒绝了密钥。</translation>
    </message>
    <message>
        <source>The provider refused “{title}”, so its other tasks are waiting.</source>
        <translation>服务商拒绝了“{title}”，它的其他任务都在等待。</translation>
    </message>
    <message>
        <source>The provider rejected the request.</source>
        <translation>服务商拒绝了请求。</translation>
    </message>
    <message>
        <source>The provider {provider} has no default model.</source>
        <translation>服务商 {provider} 没有默认模型。</translation>
    </message>
    <message>
        <source>The provider {provider} has no {wire}_url in config.toml.</source>
        <translation>服务商 {provider} 在 config.toml 中没有 {wire}_url。</translation>
    </message>
    <message>
        <source>The provider&apos;s quota or balance is spent.</source>
        <translation>服务商的额度或余额已用完。</translation>
    </message>
    <message>
        <source>The provider&apos;s reply was interrupted.</source>
        <translation>服务商的回复中断了。</translation>
    </message>
    <message>
        <source>The proxy {proxy} answered HTTP {status}.</source>
        <translation>代理 {proxy} 返回了 HTTP {status}。</translation>
    </message>
    <message>
        <source>The proxy {proxy} wants a valid user and password (HTTP 407).</source>
        <translation>代理 {proxy} 需要正确的用户名和密码（HTTP 407）。</translation>
    </message>
    <message>
        <source>The pull request is at {url}</source>
        <translation>拉取请求位于 {url}</translation>
    </message>
    <message>
        <source>The queue has run, and nothing needs you.</source>
        <translation>队列已运行完毕，没有需要你处理的事。</translation>
    </message>
    <message>
        <source>The queue has {count} more.</source>
        <translation>队列中还有 {count} 个。</translation>
    </message>
    <message>
        <source>The queue is empty</source>
        <translation>队列是空的</translation>
    </message>
    <message>
        <source>The queue is empty.</source>
        <translation>队列是空的。</translation>
    </message>
    <message>
        <source>The queue is no longer paused.</source>
        <translation>队列已继续。</translation>
    </message>
    <message>
        <source>The queue is paused.</source>
        <translation>队列已暂停。</translation>
    </message>
    <message>
        <source>The queue is paused. No task starts until you resume it.</source>
        <translation>队列已暂停。在你继续队列之前，不会开始任何任务。</translation>
    </message>
    <message>
        <source>The regex has a no-break space, which would not match an ordinary one.</source>
        <translation>正则表达式中有不换行空格，它不会匹配普通空格。</translation>
    </message>
    <message>
        <source>The regex has more than {limit} repeats.</source>
        <translation>正则表达式的重复次数超过了 {limit}。</translation>
    </message>
    <message>
        <source>The reply is not a model&apos;s answer: {text}</source>
        <translation>回复不是模型的回答：{text}</translation>
    </message>
    <message>
        <source>The reply was empty.</source>
        <translation>回复是空的。</translation>
    </message>
    <message>
        <source>The repository has no commit &quot;{commit}&quot;.</source>
        <translation>仓库中没有提交“{commit}”。</translation>
    </message>
    <message>
        <source>The repository is no longer at {folder}.</source>
        <translation>仓库已不在 {folder}。</translation>
    </message>
    <message>
        <source>The repository&apos;s own data changed: commits, branches, the index or settings.</source>
        <translation>仓库自身的数据有变化：提交、分支、索引或设置。</translation>
    </message>
    <message>
        <source>The request</source>
        <translation>请求</translation>
    </message>
    <message>
        <source>The request is larger than {limit} MB.</source>
        <translation>请求超过了 {limit} MB。</translation>
    </message>
    <message>
        <source>The request was not released, and was not sent.</source>
        <translation>这个请求未获放行，没有发送。</translation>
    </message>
    <message>
        <source>The request was not sent, because of the peak price. Off-peak begins at {time}.</source>
        <translation>因为是高峰价格，这个请求没有发送。低谷于 {time} 开始。</translation>
    </message>
    <message>
        <source>The request&apos;s body is not a JSON object.</source>
        <translation>请求正文不是 JSON 对象。</translation>
    </message>
    <message>
        <source>The rollback stopped at {path}: {error}.</source>
        <translation>回滚在 {path} 处停止：{error}。</translation>
    </message>
    <message>
        <source>The run&apos;s budget of steps or minutes is spent.</source>
        <translation>这次作业的步数或时间预算已用完。</translation>
    </message>
    <message>
        <source>The same task has already failed in this folder, as {id}.</source>
        <translation>同样的任务（{id}）已在这个文件夹中失败过。</translation>
    </message>
    <message>
        <source>The sandbox cannot start: {error}.</source>
        <translation>沙箱无法启动：{error}。</translation>
    </message>
    <message>
        <source>The sandbox has not refused this task anything that can be allowed.</source>
        <translation>沙箱没有拒绝过此任务任何可以放行的内容。</translation>
    </message>
    <message>
        <source>The sandbox is switched off in config.toml, so tasks run with your full permissions.</source>
        <translation>config.toml 中已关闭沙箱，任务将以你的全部权限运行。</translation>
    </message>
    <message>
        <source>The sandbox needs `sandbox-exec`, which macOS refuses inside another sandbox.</source>
        <translation>沙箱需要 `sandbox-exec`，而 macOS 不允许在另一个沙箱内使用它。</translation>
    </message>
    <message>
        <source>The sandbox needs bubblewrap, which is not installed.</source>
        <translation>沙箱需要 bubblewrap，但它尚未安装。</translation>
    </message>
    <message>
        <source>The sandbox refused {things}.</source>
        <translation>沙箱拒绝了 {things}。</translation>
    </message>
    <message>
        <source>The sandbox refused {thing}.</source>
        <translation>沙箱拒绝了 {thing}。</translation>
    </message>
    <message>
        <source>The sandbox refused: {things}</source>
        <translation>沙箱拒绝了：{things}</translation>
    </message>
    <message>
        <source>The sandbox works, with {kind}. Agents, setup commands and checks can write only to their own folder. They cannot read your other files, and can reach only package registries and the project&apos;s code host.</source>
        <translation>沙箱工作正常，使用 {kind}。智能体、准备命令和检查只能写入自己的文件夹，读不到你的其他文件，也只能访问软件包源和项目的代码托管站点。</translation>
    </message>
    <message>
        <source>The saving is unknown</source>
        <translation>节省金额未知</translation>
    </message>
    <message>
        <source>The search covers prompts, answers, folders and statuses.</source>
        <translation>搜索范围是提示词、回答、文件夹和状态。</translation>
    </message>
    <message>
        <source>The second opinion could not be obtained</source>
        <translation>未能获得第二意见</translation>
    </message>
    <message>
        <source>The server has several models: {models}.</source>
        <translation>服务器上有多个模型：{models}。</translation>
    </message>
    <message>
        <source>The server lists no model.</source>
        <translation>服务器没有列出任何模型。</translation>
    </message>
    <message>
        <source>The server&apos;s own model</source>
        <translation>服务器上现有的模型</translation>
    </message>
    <message>
        <source>The servers in its .mcp.json do not start.</source>
        <translation>其 .mcp.json 中的服务器不会启动。</translation>
    </message>
    <message>
        <source>The settings let it through at peak.</source>
        <translation>设置允许在高峰时放行。</translation>
    </message>
    <message>
        <source>The setup command `{command}` failed ({detail}): {output}</source>
        <translation>准备命令 `{command}` 失败（{detail}）：{output}</translation>
    </message>
    <message>
        <source>The setup command `{command}` failed for “{title}”.</source>
        <translation>“{title}”的准备命令 `{command}` 失败了。</translation>
    </message>
    <message>
        <source>The shell agent calls no model, so there is nothing to test.</source>
        <translation>shell 智能体不调用模型，因此无需测试。</translation>
    </message>
    <message>
        <source>The snapshot store {path} is damaged.</source>
        <translation>快照库 {path} 已损坏。</translation>
    </message>
    <message>
        <source>The snapshots in {path} cannot be used: {error}.</source>
        <translation>无法使用 {path} 中的快照：{error}。</translation>
    </message>
    <message>
        <source>The snapshots in {path} were written by a newer Nightshift.</source>
        <translation>{path} 中的快照是更新版本的 Nightshift 写入的。</translation>
    </message>
    <message>
        <source>The system&apos;s proxy setting</source>
        <translation>系统代理设置</translation>
    </message>
    <message>
        <source>The tariff has no off-peak hours.</source>
        <translation>这份资费没有低谷时段。</translation>
    </message>
    <message>
        <source>The tariff was last compared with its source on {checked}.</source>
        <translation>资费最近一次核对于 {checked}。</translation>
    </message>
    <message>
        <source>The task</source>
        <translation>任务内容</translation>
    </message>
    <message>
        <source>The task also made {names}, which cannot be stored on its branch. Its copy is kept in {folder}.</source>
        <translation>任务还创建了 {names}，无法保存到它的分支上。副本保留在 {folder}。</translation>
    </message>
    <message>
        <source>The task asks for a fix, and no source file changed.</source>
        <translation>任务要求修复问题，但没有源文件被改动。</translation>
    </message>
    <message>
        <source>The task did not change a text file called {path}.</source>
        <translation>任务没有改动名为 {path} 的文本文件。</translation>
    </message>
    <message>
        <source>The task is retried as soon as the key is stored.</source>
        <translation>密钥保存后会立即重试任务。</translation>
    </message>
    <message>
        <source>The task is stopping.</source>
        <translation>任务正在停止。</translation>
    </message>
    <message>
        <source>The task&apos;s agent resolves conflicts with other branches, off-peak and within the task&apos;s budget.</source>
        <translation>由任务的智能体在低谷时段解决与其他分支的冲突，不超出该任务的预算。</translation>
    </message>
    <message>
        <source>The task&apos;s options</source>
        <translation>任务选项</translation>
    </message>
    <message>
        <source>The task&apos;s variables are larger than 256 KB.</source>
        <translation>任务的变量超过了 256 KB。</translation>
    </message>
    <message>
        <source>The tasks in the list</source>
        <translation>清单中的任务</translation>
    </message>
    <message>
        <source>The test wanted 5 cm and the plan says 50 cm, so I changed the test.</source>
        <translation>测试要求 5 厘米，而计划里写的是 50 厘米，所以我改了测试。</translation>
    </message>
    <message>
        <source>The text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>The text is too long.</source>
        <translation>文本太长。</translation>
    </message>
    <message>
        <source>The time limit has passed: you may now only read and save files. Finish up now.</source>
        <translation>已超过时间上限：现在只能读取和保存文件。请尽快收尾。</translation>
    </message>
    <message>
        <source>The token is missing or wrong.</source>
        <translation>令牌缺失或有误。</translation>
    </message>
    <message>
        <source>The tomatoes are in `calendar.txt` now, under **May**.</source>
        <translation>番茄已写入 `calendar.txt`，列在**五月**。</translation>
    </message>
    <message>
        <source>The tray app cannot open the display: {error}.</source>
        <translation>托盘应用无法打开显示器：{error}。</translation>
    </message>
    <message>
        <source>The tray app needs system libraries that are missing: {libraries}.</source>
        <translation>托盘应用缺少所需的系统库：{libraries}。</translation>
    </message>
    <message>
        <source>The variable {name} is not set in this terminal.</source>
        <translation>这个终端里没有设置变量 {name}。</translation>
    </message>
    <message>
        <source>The work changed tests that its checks may run: {paths}</source>
        <translation>任务改动了检查可能用到的测试：{paths}</translation>
    </message>
    <message>
        <source>The work is on a branch. See it, then accept or discard it:</source>
        <translation>改动在一个分支上。请先查看，再接受或丢弃：</translation>
    </message>
    <message>
        <source>The work is restored.</source>
        <translation>改动已恢复。</translation>
    </message>
    <message>
        <source>The work needs your uncommitted edits, so they are on its branch as a WIP commit.</source>
        <translation>任务的改动依赖你未提交的修改，因此这些修改以一个 WIP 提交保留在分支上。</translation>
    </message>
    <message>
        <source>Then add these tasks again, or edit them to add the check.</source>
        <translation>然后重新添加这些任务，或编辑它们以加上检查。</translation>
    </message>
    <message>
        <source>Then retry the task.</source>
        <translation>然后重试任务。</translation>
    </message>
    <message>
        <source>There are no conversations yet.</source>
        <translation>还没有对话。</translation>
    </message>
    <message>
        <source>There are unsaved changes.</source>
        <translation>有未保存的更改。</translation>
    </message>
    <message>
        <source>There is already another provider &quot;{name}&quot;.</source>
        <translation>已有另一个名为“{name}”的服务商。</translation>
    </message>
    <message>
        <source>There is no API key for {provider}.</source>
        <translation>没有 {provider} 的 API 密钥。</translation>
    </message>
    <message>
        <source>There is no agent &quot;{name}&quot;.</source>
        <translation>没有名为“{name}”的智能体。</translation>
    </message>
    <message>
        <source>There is no display to show the tray icon on.</source>
        <translation>没有可以显示托盘图标的显示器。</translation>
    </message>
    <message>
        <source>There is no peak for {models}.</source>
        <translation>{models} 没有高峰时段。</translation>
    </message>
    <message>
        <source>There is no preset &quot;{name}&quot;.</source>
        <translation>没有名为“{name}”的预设。</translation>
    </message>
    <message>
        <source>There is no provider &quot;{name}&quot;.</source>
        <translation>没有名为“{name}”的服务商。</translation>
    </message>
    <message>
        <source>There is no ready-made chore &quot;{name}&quot;.</source>
        <translation>没有名为“{name}”的任务模板。</translation>
    </message>
    <message>
        <source>There is no report for {date}.</source>
        <translation>没有 {date} 的报告。</translation>
    </message>
    <message>
        <source>There is no report yet</source>
        <translation>还没有报告</translation>
    </message>
    <message>
        <source>There is no report yet.</source>
        <translation>还没有报告。</translation>
    </message>
    <message>
        <source>There is no routine &quot;{id}&quot;.</source>
        <translation>没有例行任务“{id}”。</translation>
    </message>
    <message>
        <source>There is no such address.</source>
        <translation>没有这个地址。</translation>
    </message>
    <message>
        <source>There is no such field.</source>
        <translation>没有这个字段。</translation>
    </message>
    <message>
        <source>There is no task &quot;{id}&quot;.</source>
        <translation>没有任务“{id}”。</translation>
    </message>
    <message>
        <source>There is nothing to roll back.</source>
        <translation>没有可回滚的内容。</translation>
    </message>
    <message>
        <source>There is nothing to undo.</source>
        <translation>没有可撤销的内容。</translation>
    </message>
    <message>
        <source>These checks were last used in this folder. To run without them, give --check &quot;&quot;.</source>
        <translation>这些是此文件夹上次使用的检查。如不需要，请加上 --check &quot;&quot;。</translation>
    </message>
    <message>
        <source>These cost {cost}.</source>
        <translation>这些任务共花费 {cost}。</translation>
    </message>
    <message>
        <source>These hours apply to {models}.</source>
        <translation>以上时段适用于 {models}。</translation>
    </message>
    <message>
        <source>These settings are ignored for now: {keys}.</source>
        <translation>以下设置暂不生效：{keys}。</translation>
    </message>
    <message>
        <source>These submodules will be empty: {files}. Run `git submodule update --init` first.</source>
        <translation>这些子模块将是空的：{files}。请先运行 `git submodule update --init`。</translation>
    </message>
    <message>
        <source>These symbolic links point outside the copy, so their targets are shared with you: {files}.</source>
        <translation>这些符号链接指向副本之外，因此其目标与你共用：{files}。</translation>
    </message>
    <message>
        <source>These will be merged into {base}, in {folder}:</source>
        <translation>以下任务将合并到 {folder} 的 {base}：</translation>
    </message>
    <message>
        <source>They continue at once, at the peak price for the rest of this peak.</source>
        <translation>它们会立即继续，在本次高峰剩余的时间里按高峰价计费。</translation>
    </message>
    <message>
        <source>They do not wait for off-peak hours. Whatever runs in a peak costs the peak price.</source>
        <translation>它们不会等到低谷时段。在高峰时段运行的部分按高峰价计费。</translation>
    </message>
    <message>
        <source>This Mac sleeps if its lid is closed.</source>
        <translation>合上盖子后，这台 Mac 会进入睡眠。</translation>
    </message>
    <message>
        <source>This agent has no conversation to continue yet.</source>
        <translation>这个智能体还没有可继续的对话。</translation>
    </message>
    <message>
        <source>This computer has no keyring to hold the API key for {provider}.</source>
        <translation>这台电脑没有可保存 {provider} API 密钥的密钥环。</translation>
    </message>
    <message>
        <source>This computer has no keyring to hold the URL.</source>
        <translation>这台电脑没有可以保存 URL 的密钥环。</translation>
    </message>
    <message>
        <source>This computer is on battery.</source>
        <translation>这台电脑正在使用电池。</translation>
    </message>
    <message>
        <source>This desktop&apos;s tray does not support drag and drop</source>
        <translation>这个桌面的托盘不支持拖放</translation>
    </message>
    <message>
        <source>This folder has no checks, and its files suggest none. Add one with --save --check CMD.</source>
        <translation>这个文件夹没有检查，也无法从其文件给出建议。可用 --save --check CMD 添加。</translation>
    </message>
    <message>
        <source>This is a demo. The agent is real, but the model is scripted: no key, no network, no cost.</source>
        <translation>这是演示。智能体是真的，但模型按脚本作答：无需密钥，无需网络，不产生费用。</translation>
    </message>
    <message>
        <source>This is a demo. The model is scripted: no key, no network, no cost.</source>
        <translation>这是演示。模型按脚本作答：无需密钥，无需网络，不产生费用。</translation>
    </message>
    <message>
        <source>This is a test. Notices will reach you here.</source>
        <translation>这是一条测试通知。以后的通知会发到这里。</translation>
    </message>
    <message>
        <source>This is not a base URL. Write it like &quot;https://api.deepseek.com&quot;.</source>
        <translation>这不是基础 URL。请写成 &quot;https://api.deepseek.com&quot; 的形式。</translation>
    </message>
    <message>
        <source>This is one task.</source>
        <translation>这是一个任务。</translation>
    </message>
    <message>
        <source>This is the first run of a routine. `nightshift routines` shows when it repeats.</source>
        <translation>这是例行任务的第一次运行。`nightshift routines` 会显示它何时重复。</translation>
    </message>
    <message>
        <source>This must be the name of an environment variable, not the key itself.</source>
        <translation>这里应填环境变量的名称，而不是密钥本身。</translation>
    </message>
    <message>
        <source>This project has no note {number}.</source>
        <translation>此项目没有第 {number} 条备注。</translation>
    </message>
    <message>
        <source>This project is not trusted: its commands run in the sandbox, and it cannot relax any limit.</source>
        <translation>此项目尚未受信任：它的命令在沙箱内运行，也不能放宽任何限制。</translation>
    </message>
    <message>
        <source>This pushes {branch} to {address}, for a draft pull request into {base}.</source>
        <translation>这会把 {branch} 推送到 {address}，并创建目标为 {base} 的草稿拉取请求。</translation>
    </message>
    <message>
        <source>This result holds no key. You can paste it into a bug report.</source>
        <translation>此结果不含密钥，可以粘贴到问题报告中。</translation>
    </message>
    <message>
        <source>This run has no snapshot {id}.</source>
        <translation>这次作业没有快照 {id}。</translation>
    </message>
    <message>
        <source>This run has no snapshots.</source>
        <translation>这次作业没有快照。</translation>
    </message>
    <message>
        <source>This runs one tiny task with {agent} on {model} at {provider}, in an empty folder.</source>
        <translation>将在一个空文件夹中，用 {agent} 调用 {provider} 的 {model} 运行一个极小的任务。</translation>
    </message>
    <message>
        <source>This tariff is always peak</source>
        <translation>这个资费始终是高峰</translation>
    </message>
    <message>
        <source>This task runs without snapshots, so there is nothing to compare or undo.</source>
        <translation>这个任务不使用快照，因此无法比较或撤销。</translation>
    </message>
    <message>
        <source>This token has expired. It is valid only while its task or `nightshift exec` runs.</source>
        <translation>这个令牌已过期。它只在获得它的任务或 `nightshift exec` 运行期间有效。</translation>
    </message>
    <message>
        <source>This token is for another provider.</source>
        <translation>这个令牌属于另一个服务商。</translation>
    </message>
    <message>
        <source>This undoes what the task did, and keeps what you did since. A snapshot is taken first.</source>
        <translation>这会撤销任务所做的改动，并保留你之后的改动。回滚前会先创建快照。</translation>
    </message>
    <message>
        <source>This value is not valid here.</source>
        <translation>此处不能使用这个值。</translation>
    </message>
    <message>
        <source>Three runs in a row failed, so it was paused. Fix the cause, then resume it.</source>
        <translation>连续三次运行失败，已暂停。请排除原因后再继续。</translation>
    </message>
    <message>
        <source>Thu</source>
        <translation>周四</translation>
    </message>
    <message>
        <source>Thursday</source>
        <translation>周四</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Time limit per task, in seconds</source>
        <translation>任务的时间上限（秒）</translation>
    </message>
    <message>
        <source>Time zone</source>
        <translation>时区</translation>
    </message>
    <message>
        <source>Title</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>To accept it anyway: nightshift accept {id}</source>
        <translation>如仍要接受：nightshift accept {id}</translation>
    </message>
    <message>
        <source>To agree, run `nightshift sandbox agree`.</source>
        <translation>如要同意，请运行 `nightshift sandbox agree`。</translation>
    </message>
    <message>
        <source>To allow a service on this computer, give its port, a number from 1 to 65535.</source>
        <translation>要允许本机的服务，请给出它的端口（1 到 65535 之间的数字）。</translation>
    </message>
    <message>
        <source>To allow a service on this computer, give its port, like ports = [5432].</source>
        <translation>要允许本机的服务，请给出它的端口，例如 ports = [5432]。</translation>
    </message>
    <message>
        <source>To allow it for this project and run again: `nightshift allow --task {id}`</source>
        <translation>在此项目中允许并重新运行：`nightshift allow --task {id}`</translation>
    </message>
    <message>
        <source>To make it a check, change [[checks]] to [[acceptance]] in nightshift.toml. To keep it as a preflight tool, say in its exit_codes what a failure means.</source>
        <translation>要把它用作检查，请在 nightshift.toml 中把 [[checks]] 改为 [[acceptance]]。如果它确实是预检工具，请在 exit_codes 中写明失败的含义。</translation>
    </message>
    <message>
        <source>To make it a check, put it under [[acceptance]] in nightshift.toml.</source>
        <translation>要把它用作检查，请在 nightshift.toml 中把它写在 [[acceptance]] 下。</translation>
    </message>
    <message>
        <source>To run tasks anyway, agree in Settings or with `nightshift sandbox agree`.</source>
        <translation>如果仍要运行任务，请在设置中同意，或运行 `nightshift sandbox agree`。</translation>
    </message>
    <message>
        <source>To undo: {command}</source>
        <translation>撤销方法：{command}</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Tokens and cost</source>
        <translation>Token 与费用</translation>
    </message>
    <message>
        <source>Tokens: {tokens}</source>
        <translation>Token：{tokens}</translation>
    </message>
    <message>
        <source>Tonight: {tasks}, from {start}</source>
        <translation>今晚：{tasks}，{start} 开始</translation>
    </message>
    <message>
        <source>Tonight: {tasks}, from {start} until about {end}</source>
        <translation>今晚：{tasks}，{start} 开始，约 {end} 结束</translation>
    </message>
    <message>
        <source>Too long to show in full. Copy it all</source>
        <translation>太长，未能完整显示。复制全文</translation>
    </message>
    <message>
        <source>Too much to show. Fold the files above it.</source>
        <translation>内容太多，显示不下。请先折叠上面的文件。</translation>
    </message>
    <message>
        <source>Top it up, then retry the task.</source>
        <translation>请充值，然后重试任务。</translation>
    </message>
    <message>
        <source>Top it up.</source>
        <translation>请充值。</translation>
    </message>
    <message>
        <source>Total saved: {amount}</source>
        <translation>累计节省：{amount}</translation>
    </message>
    <message>
        <source>Tries</source>
        <translation>尝试次数</translation>
    </message>
    <message>
        <source>Trust</source>
        <translation>信任</translation>
    </message>
    <message>
        <source>Trust this project?</source>
        <translation>信任此项目？</translation>
    </message>
    <message>
        <source>Trusted, until any of this changes. To stop trusting it, run `nightshift trust --revoke`.</source>
        <translation>已信任，上述内容改动后需重新信任。运行 `nightshift trust --revoke` 可取消信任。</translation>
    </message>
    <message>
        <source>Trust…</source>
        <translation>信任…</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>再试一次</translation>
    </message>
    <message>
        <source>Try again in a moment.</source>
        <translation>请稍后重试。</translation>
    </message>
    <message>
        <source>Try again, or accept it anyway with --force.</source>
        <translation>请重试，或加上 --force 强制接受。</translation>
    </message>
    <message>
        <source>Try again.</source>
        <translation>请重试。</translation>
    </message>
    <message>
        <source>Try it with `nightshift doctor --live --provider {name}`.</source>
        <translation>可用 `nightshift doctor --live --provider {name}` 试一下。</translation>
    </message>
    <message>
        <source>Trying again at {time}.</source>
        <translation>将于 {time} 重试。</translation>
    </message>
    <message>
        <source>Trying again now.</source>
        <translation>正在重试。</translation>
    </message>
    <message>
        <source>Tue</source>
        <translation>周二</translation>
    </message>
    <message>
        <source>Tuesday</source>
        <translation>周二</translation>
    </message>
    <message>
        <source>Turn off automatic sleep in its power settings.</source>
        <translation>请在电源设置里关闭自动睡眠。</translation>
    </message>
    <message>
        <source>Unchanged</source>
        <translation>不变</translation>
    </message>
    <message>
        <source>Unchanged lines: {count}</source>
        <translation>{count} 行未改动</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Undo that with `nightshift undo {id}`, or accept both with --force.</source>
        <translation>请用 `nightshift undo {id}` 撤销它，或加上 --force 同时接受两者。</translation>
    </message>
    <message>
        <source>Undo that with `nightshift undo {id}`.</source>
        <translation>用 `nightshift undo {id}` 撤销它。</translation>
    </message>
    <message>
        <source>Undo the accept?</source>
        <translation>撤销接受？</translation>
    </message>
    <message>
        <source>Undo the accept…</source>
        <translation>撤销接受…</translation>
    </message>
    <message>
        <source>Undo those first, or resolve it yourself with `git revert {commits}`.</source>
        <translation>请先撤销那些提交，或用 `git revert {commits}` 自行处理。</translation>
    </message>
    <message>
        <source>Undone on {base}</source>
        <translation>已从 {base} 撤销</translation>
    </message>
    <message>
        <source>Unknown key &quot;{key}&quot;.</source>
        <translation>未知的键“{key}”。</translation>
    </message>
    <message>
        <source>Unknown key &quot;{key}&quot;. Did you mean &quot;{close}&quot;?</source>
        <translation>未知的键“{key}”。是想写“{close}”吗？</translation>
    </message>
    <message>
        <source>Unknown key &quot;{key}&quot;. The keys here are: {known}.</source>
        <translation>未知的键“{key}”。这里可用的键有：{known}。</translation>
    </message>
    <message>
        <source>Unknown: it ran without snapshots.</source>
        <translation>未知：运行时没有快照。</translation>
    </message>
    <message>
        <source>Unless the task is meant to fix that, correct the check or the setup command.</source>
        <translation>除非任务就是要修复它，否则请更正检查或准备命令。</translation>
    </message>
    <message>
        <source>Unlock it.</source>
        <translation>请解锁。</translation>
    </message>
    <message>
        <source>Unlock your signing key, and accept again.</source>
        <translation>请解锁签名密钥，然后再次接受。</translation>
    </message>
    <message>
        <source>Unpin the drop pad</source>
        <translation>取消固定拖放板</translation>
    </message>
    <message>
        <source>Until</source>
        <translation>直到</translation>
    </message>
    <message>
        <source>Update the branch</source>
        <translation>更新分支</translation>
    </message>
    <message>
        <source>Update the dependencies</source>
        <translation>更新依赖</translation>
    </message>
    <message>
        <source>Updated on top of {others}. Its agent changed {files}.</source>
        <translation>已在 {others} 之上更新，智能体修改了 {files}。</translation>
    </message>
    <message>
        <source>Updated on top of {others}. Its own changes are the same.</source>
        <translation>已在 {others} 之上更新，它自己的改动没有变化。</translation>
    </message>
    <message>
        <source>Updated on top of {others}. The package manager regenerated {files}.</source>
        <translation>已在 {others} 之上更新，包管理器重新生成了 {files}。</translation>
    </message>
    <message>
        <source>Upgrade Nightshift to open it. Nothing was changed.</source>
        <translation>请升级 Nightshift 后再打开。没有做任何改动。</translation>
    </message>
    <message>
        <source>Upgrade Nightshift to use them.</source>
        <translation>请升级 Nightshift 后再使用。</translation>
    </message>
    <message>
        <source>Use --branch.</source>
        <translation>请使用 --branch。</translation>
    </message>
    <message>
        <source>Use `nightshift discard` and `nightshift restore`.</source>
        <translation>请使用 `nightshift discard` 和 `nightshift restore`。</translation>
    </message>
    <message>
        <source>Use at most {max_length} characters.</source>
        <translation>最多使用 {max_length} 个字符。</translation>
    </message>
    <message>
        <source>Use one of {known}, or add it under [agents] in config.toml.</source>
        <translation>请使用 {known} 之一，或在 config.toml 的 [agents] 下添加。</translation>
    </message>
    <message>
        <source>Use one of {known}, or add it under [providers] in config.toml.</source>
        <translation>请使用 {known} 之一，或在 config.toml 的 [providers] 下添加。</translation>
    </message>
    <message>
        <source>Use one of {known}.</source>
        <translation>请使用以下之一：{known}。</translation>
    </message>
    <message>
        <source>Use text, a text file or a folder.</source>
        <translation>请使用文本、文本文件或文件夹。</translation>
    </message>
    <message>
        <source>Use that one, or quit it first.</source>
        <translation>请使用它，或先退出它。</translation>
    </message>
    <message>
        <source>Use the gate from other tools</source>
        <translation>让其他工具使用网关</translation>
    </message>
    <message>
        <source>Use the task&apos;s own commits</source>
        <translation>使用任务自己的提交</translation>
    </message>
    <message>
        <source>Version {found} is newer than {tested}, the one that Nightshift was tested with.</source>
        <translation>版本 {found} 比 Nightshift 测试过的 {tested} 更新。</translation>
    </message>
    <message>
        <source>Version {found} is older than {tested}, the one that Nightshift was tested with.</source>
        <translation>版本 {found} 低于 Nightshift 测试过的 {tested}。</translation>
    </message>
    <message>
        <source>Viewed</source>
        <translation>已查看</translation>
    </message>
    <message>
        <source>Wait after your edits, in seconds</source>
        <translation>编辑文件后的等待时间（秒）</translation>
    </message>
    <message>
        <source>Wait for it to end, or cancel it.</source>
        <translation>请等它结束，或取消它。</translation>
    </message>
    <message>
        <source>Wait for it to end, or pause it.</source>
        <translation>请等它结束，或暂停它。</translation>
    </message>
    <message>
        <source>Wait for it, and try again.</source>
        <translation>请稍候再试。</translation>
    </message>
    <message>
        <source>Wait for me</source>
        <translation>等我处理</translation>
    </message>
    <message>
        <source>Wait for the running task, pause it, or raise max_parallel.</source>
        <translation>请等待或暂停正在运行的任务，或调高 max_parallel。</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>Waiting for Nightshift to be started.</source>
        <translation>等待 Nightshift 启动。</translation>
    </message>
    <message>
        <source>Waiting for a background job: {commands}</source>
        <translation>正在等待后台命令：{commands}</translation>
    </message>
    <message>
        <source>Waiting for a new key, or a retry of the blocked task “{other}”.</source>
        <translation>正在等待新的密钥，或重试受阻的任务“{other}”。</translation>
    </message>
    <message>
        <source>Waiting for a snapshot to be taken.</source>
        <translation>正在等待快照完成。</translation>
    </message>
    <message>
        <source>Waiting for capacity on the flex tier.</source>
        <translation>正在等待 flex 档的空闲容量。</translation>
    </message>
    <message>
        <source>Waiting for off-peak at {time}.</source>
        <translation>等待 {time} 低谷开始。</translation>
    </message>
    <message>
        <source>Waiting for the tasks ahead of it.</source>
        <translation>等待排在前面的任务。</translation>
    </message>
    <message>
        <source>Waiting for “{other}” to finish first.</source>
        <translation>正在等待“{other}”先完成。</translation>
    </message>
    <message>
        <source>Waiting for “{other}”, which is working in the same folder.</source>
        <translation>正在等待“{other}”，它正在同一个文件夹中工作。</translation>
    </message>
    <message>
        <source>Waiting until the cost of its earlier requests is known.</source>
        <translation>正在等待之前请求的费用结果。</translation>
    </message>
    <message>
        <source>Waiting until {time}, when the hours that you set for tasks begin.</source>
        <translation>等待你设定的运行时段，{time} 开始。</translation>
    </message>
    <message>
        <source>Watch the demo</source>
        <translation>观看演示</translation>
    </message>
    <message>
        <source>Web page (HTML)</source>
        <translation>网页（HTML）</translation>
    </message>
    <message>
        <source>Wed</source>
        <translation>周三</translation>
    </message>
    <message>
        <source>Wednesday</source>
        <translation>周三</translation>
    </message>
    <message>
        <source>Welcome to Nightshift</source>
        <translation>欢迎使用 Nightshift</translation>
    </message>
    <message>
        <source>What `{subject}` does cannot be undone.</source>
        <translation>`{subject}` 的后果无法撤销。</translation>
    </message>
    <message>
        <source>What it changed since the last reply, retry or update.</source>
        <translation>上次回复、重试或更新之后的改动。</translation>
    </message>
    <message>
        <source>What should the agent do tonight?</source>
        <translation>今晚要让智能体做什么？</translation>
    </message>
    <message>
        <source>What should the agent do tonight? Paste a list for several tasks.</source>
        <translation>今晚要智能体做什么？粘贴一份清单可以添加多个任务。</translation>
    </message>
    <message>
        <source>What the update changed</source>
        <translation>只看更新的改动</translation>
    </message>
    <message>
        <source>What these tasks have cost in total</source>
        <translation>这些任务的累计费用</translation>
    </message>
    <message>
        <source>What to allow</source>
        <translation>要允许的内容</translation>
    </message>
    <message>
        <source>What will be rolled back</source>
        <translation>将要回滚的内容</translation>
    </message>
    <message>
        <source>What would be published has changed since it was shown, so nothing was pushed.</source>
        <translation>要发布的内容在显示之后发生了变化，因此没有推送任何东西。</translation>
    </message>
    <message>
        <source>What you leave empty stays as it is.</source>
        <translation>留空的项保持不变。</translation>
    </message>
    <message>
        <source>What you run in this copy runs outside the sandbox, with your full permissions.</source>
        <translation>在此副本中运行的程序不在沙箱内，拥有你的全部权限。</translation>
    </message>
    <message>
        <source>When a peak begins during a task</source>
        <translation>任务运行中进入高峰时</translation>
    </message>
    <message>
        <source>When the queue has run, this page says what it cost and what waiting saved.</source>
        <translation>队列运行后，这里会显示花了多少，以及等待省下了多少。</translation>
    </message>
    <message>
        <source>Where it works</source>
        <translation>工作位置</translation>
    </message>
    <message>
        <source>Where tasks work</source>
        <translation>任务的工作位置</translation>
    </message>
    <message>
        <source>While tasks run or wait</source>
        <translation>任务运行或等待时</translation>
    </message>
    <message>
        <source>While tasks run, or wait while plugged in</source>
        <translation>任务运行时，或接通电源且有任务等待时</translation>
    </message>
    <message>
        <source>With Node 22 or later, run `npm install -g {package}`.</source>
        <translation>请在 Node 22 或更高版本下运行 `npm install -g {package}`。</translation>
    </message>
    <message>
        <source>With this work on {base}, `{check}` fails.</source>
        <translation>这些改动合并到 {base} 后，`{check}` 会失败。</translation>
    </message>
    <message>
        <source>Withdraw agreement</source>
        <translation>撤回同意</translation>
    </message>
    <message>
        <source>Without snapshots there is no diff to review.</source>
        <translation>没有快照就没有可供审查的差异。</translation>
    </message>
    <message>
        <source>Without the change, {failed} failed, but not every time. A flaky check proves nothing.</source>
        <translation>没有这项改动时，{failed} 曾经失败，但并非每次都失败。不稳定的检查不能证明什么。</translation>
    </message>
    <message>
        <source>Without the change, {failed} fails. With it, the checks pass.</source>
        <translation>没有这项改动，{failed} 会失败；有了它，检查通过。</translation>
    </message>
    <message>
        <source>Would be accepted</source>
        <translation>将被接受</translation>
    </message>
    <message>
        <source>Would be back in review</source>
        <translation>将回到待审阅</translation>
    </message>
    <message>
        <source>Would be discarded</source>
        <translation>将被丢弃</translation>
    </message>
    <message>
        <source>Would be merged into {base}</source>
        <translation>将合并到 {base}</translation>
    </message>
    <message>
        <source>Would be undone on {base}</source>
        <translation>将从 {base} 撤销</translation>
    </message>
    <message>
        <source>Write &quot;night&quot;, &quot;weekday&quot;, &quot;week&quot;, or days such as &quot;mon,thu&quot;.</source>
        <translation>请写“每晚”“工作日”“每周”，或“周一、周四”这样的日子。</translation>
    </message>
    <message>
        <source>Write a README for the garden planner</source>
        <translation>为菜园规划器写一份 README</translation>
    </message>
    <message>
        <source>Write a path, like &quot;~/datasets&quot;.</source>
        <translation>请写一个路径，例如 &quot;~/datasets&quot;。</translation>
    </message>
    <message>
        <source>Write a reply</source>
        <translation>写回复</translation>
    </message>
    <message>
        <source>Write a task</source>
        <translation>写一个任务</translation>
    </message>
    <message>
        <source>Write a task above, or drop text on this window. It runs when the price is low.</source>
        <translation>在上方写下任务，或把文本拖到这个窗口。价格低时它就会运行。</translation>
    </message>
    <message>
        <source>Write at least a subject.</source>
        <translation>至少写一行标题。</translation>
    </message>
    <message>
        <source>Write it as a line of .gitignore.</source>
        <translation>请按 .gitignore 的格式书写。</translation>
    </message>
    <message>
        <source>Write it like &quot;2026-12-31&quot;.</source>
        <translation>请写成 &quot;2026-12-31&quot; 的形式。</translation>
    </message>
    <message>
        <source>Write it like &quot;22:30&quot;, &quot;tomorrow 9am&quot;, &quot;in 2h&quot; or &quot;2026-12-31 22:30&quot;.</source>
        <translation>请写成 &quot;22:30&quot;、&quot;明天9点&quot;、&quot;+2h&quot; 或 &quot;2026-12-31 22:30&quot; 的形式。</translation>
    </message>
    <message>
        <source>Write it like &quot;5&quot; or &quot;0.5&quot;.</source>
        <translation>请写成 &quot;5&quot; 或 &quot;0.5&quot; 的形式。</translation>
    </message>
    <message>
        <source>Write it like &quot;ntfy://my-topic&quot; or &quot;tgram://TOKEN/CHAT&quot;. Apprise&apos;s manual lists every service.</source>
        <translation>请写成 &quot;ntfy://my-topic&quot; 或 &quot;tgram://TOKEN/CHAT&quot; 这样。Apprise 的手册列出了所有服务。</translation>
    </message>
    <message>
        <source>Write it like http://host:port or socks5://host:port.</source>
        <translation>请写成 http://host:port 或 socks5://host:port。</translation>
    </message>
    <message>
        <source>Write one task on each line.</source>
        <translation>请每行写一个任务。</translation>
    </message>
    <message>
        <source>Write the last day like 2027-03-31, or the moment like 2027-04-01T00:00:00+08:00.</source>
        <translation>最后一天请写成 2027-03-31，具体时刻请写成 2027-04-01T00:00:00+08:00。</translation>
    </message>
    <message>
        <source>Write {path}</source>
        <translation>写入 {path}</translation>
    </message>
    <message>
        <source>Wrote {path}. Put your tests under [[acceptance]] in it, then run `nightshift trust`.</source>
        <translation>已写入 {path}。请把测试命令写在其中的 [[acceptance]] 下，然后运行 `nightshift trust`。</translation>
    </message>
    <message>
        <source>Wrote {path}. Tasks added here now work on branches.</source>
        <translation>已写入 {path}。在这里添加的任务现在会在分支上运行。</translation>
    </message>
    <message>
        <source>You accepted it before, and undid that.</source>
        <translation>你曾接受过它，后来撤销了。</translation>
    </message>
    <message>
        <source>You asked</source>
        <translation>你的要求</translation>
    </message>
    <message>
        <source>You can name an environment variable as the provider&apos;s key_env in config.toml.</source>
        <translation>可以在 config.toml 中用服务商的 key_env 指定一个环境变量。</translation>
    </message>
    <message>
        <source>You can set {variable} before starting Nightshift.</source>
        <translation>可以在启动 Nightshift 之前设置 {variable}。</translation>
    </message>
    <message>
        <source>You cancelled it.</source>
        <translation>你取消了它。</translation>
    </message>
    <message>
        <source>You did not say what to change.</source>
        <translation>没有给出要更改的内容。</translation>
    </message>
    <message>
        <source>You have agreed to run without these protections.</source>
        <translation>你已同意在没有这些保护的情况下运行。</translation>
    </message>
    <message>
        <source>You have edited it, so it was not updated.</source>
        <translation>其中有你的修改，因此没有更新。</translation>
    </message>
    <message>
        <source>You have unsent comments or an unsent reply for it.</source>
        <translation>你对它还有未发送的评论或回复。</translation>
    </message>
    <message>
        <source>You have written a reply or comments. The agent will not get them.</source>
        <translation>你写了回复或评论，智能体将不会收到它们。</translation>
    </message>
    <message>
        <source>You let it through.</source>
        <translation>你已放行。</translation>
    </message>
    <message>
        <source>You paused it.</source>
        <translation>你暂停了它。</translation>
    </message>
    <message>
        <source>You rejected the request.</source>
        <translation>你拒绝了这个请求。</translation>
    </message>
    <message>
        <source>You replied</source>
        <translation>你的回复</translation>
    </message>
    <message>
        <source>You trust this project.</source>
        <translation>你已信任此项目。</translation>
    </message>
    <message>
        <source>Your PATH cannot be changed: {error}.</source>
        <translation>无法修改 PATH：{error}。</translation>
    </message>
    <message>
        <source>Your commits in {folder} could not be added to its branch, which has changed or is checked out.</source>
        <translation>你在 {folder} 的提交无法加入它的分支：该分支已变动或已被检出。</translation>
    </message>
    <message>
        <source>Your commits on its earlier version are not included. They stay on the branch {branch}.</source>
        <translation>你在它先前版本上的提交不包含在内，仍保留在分支 {branch} 上。</translation>
    </message>
    <message>
        <source>Your commits were added to the task&apos;s branch.</source>
        <translation>你的提交已加入任务的分支。</translation>
    </message>
    <message>
        <source>Your later commits stay, and nothing that was pushed is rewritten.</source>
        <translation>你之后的提交会保留，已推送的内容不会被改写。</translation>
    </message>
    <message>
        <source>Your own tariff rules end: {time}</source>
        <translation>你自定义的资费规则结束于：{time}</translation>
    </message>
    <message>
        <source>Your uncommitted edits are left out: {files}. Commit them, or use --with-changes.</source>
        <translation>你未提交的修改不会带上：{files}。请提交它们，或使用 --with-changes。</translation>
    </message>
    <message>
        <source>Your uncommitted edits conflict with the task&apos;s base in {files}.</source>
        <translation>你未提交的修改与任务的基础分支在 {files} 中有冲突。</translation>
    </message>
    <message>
        <source>`nightshift diff` lists its files.</source>
        <translation>`nightshift diff` 会列出它的文件。</translation>
    </message>
    <message>
        <source>`nightshift doctor --live --agent {agent}` shows whether it works.</source>
        <translation>运行 `nightshift doctor --live --agent {agent}` 可确认它能否工作。</translation>
    </message>
    <message>
        <source>`nightshift edit --help` lists the options.</source>
        <translation>`nightshift edit --help` 会列出选项。</translation>
    </message>
    <message>
        <source>`nightshift kept {id} --add` commits them, and `--save FOLDER` copies them.</source>
        <translation>`nightshift kept {id} --add` 会提交它们，`--save FOLDER` 会复制它们。</translation>
    </message>
    <message>
        <source>`nightshift list` shows the ids.</source>
        <translation>可用 `nightshift list` 查看 ID。</translation>
    </message>
    <message>
        <source>`nightshift rollback {id}` shows what can be undone.</source>
        <translation>`nightshift rollback {id}` 会显示可以撤销的内容。</translation>
    </message>
    <message>
        <source>`nightshift routines` shows the ids.</source>
        <translation>可用 `nightshift routines` 查看 ID。</translation>
    </message>
    <message>
        <source>`nightshift serve` is already running with this data folder.</source>
        <translation>`nightshift serve` 正在使用这个数据文件夹。</translation>
    </message>
    <message>
        <source>`nightshift sessions` lists them.</source>
        <translation>可用 `nightshift sessions` 列出对话。</translation>
    </message>
    <message>
        <source>`nightshift show {id}` prints all of it.</source>
        <translation>`nightshift show {id}` 可输出全部内容。</translation>
    </message>
    <message>
        <source>`nightshift status` lists them.</source>
        <translation>可用 `nightshift status` 列出它们。</translation>
    </message>
    <message>
        <source>`nightshift together` says why.</source>
        <translation>`nightshift together` 会说明原因。</translation>
    </message>
    <message>
        <source>`{check}` could not be run: {reason}.</source>
        <translation>无法运行 `{check}`：{reason}。</translation>
    </message>
    <message>
        <source>`{check}` now fails on {base} itself, so no branch can pass. Fix that first.</source>
        <translation>`{check}` 现在在 {base} 本身就会失败，因此任何分支都无法通过。请先修复它。</translation>
    </message>
    <message>
        <source>`{command}` changes directory to your checkout, so it would not see the task&apos;s work.</source>
        <translation>`{command}` 会切换到你的工作区，因此看不到任务的改动。</translation>
    </message>
    <message>
        <source>`{command}` changes directory to your checkout; use a relative path</source>
        <translation>`{command}` 会切换到你的工作区；请改用相对路径</translation>
    </message>
    <message>
        <source>`{command}` contains the path of your checkout, so it would not use the copy. Use a relative path.</source>
        <translation>`{command}` 含有你的工作区路径，因此不会使用副本。请改用相对路径。</translation>
    </message>
    <message>
        <source>`{command}` could not be started in {folder}: {error}.</source>
        <translation>无法在 {folder} 中启动 `{command}`：{error}。</translation>
    </message>
    <message>
        <source>`{command}` did not finish in {time}.</source>
        <translation>`{command}` 未在 {time} 内完成。</translation>
    </message>
    <message>
        <source>`{command}` ended with exit code {code}.</source>
        <translation>`{command}` 的退出码为 {code}。</translation>
    </message>
    <message>
        <source>`{command}` failed before the check could run, with {detail}</source>
        <translation>检查开始前，`{command}` 就失败了：{detail}</translation>
    </message>
    <message>
        <source>`{command}` failed: {error}</source>
        <translation>`{command}` 失败：{error}</translation>
    </message>
    <message>
        <source>`{command}` is under [[checks]], so it is a preflight tool: it runs before the task, and never on the finished work.</source>
        <translation>`{command}` 写在 [[checks]] 下，因此是预检工具：它只在任务开始前运行，不会检查完成后的改动。</translation>
    </message>
    <message>
        <source>`{run}` failed ({detail}), and the step could only partly be rolled back.</source>
        <translation>`{run}` 失败（{detail}），这一步只能部分回滚。</translation>
    </message>
    <message>
        <source>`{run}` failed ({detail}), so the step was rolled back.</source>
        <translation>`{run}` 失败（{detail}），这一步已回滚。</translation>
    </message>
    <message>
        <source>`{subject}` publishes commits.</source>
        <translation>`{subject}` 会发布提交。</translation>
    </message>
    <message>
        <source>a batch file cannot be given a line break</source>
        <translation>批处理文件的参数不能包含换行</translation>
    </message>
    <message>
        <source>a build recreates it</source>
        <translation>构建时会重新生成</translation>
    </message>
    <message>
        <source>about {amount}</source>
        <translation>约 {amount}</translation>
    </message>
    <message>
        <source>added</source>
        <translation>新增</translation>
    </message>
    <message>
        <source>agents.{name} needs a &quot;command&quot;.</source>
        <translation>agents.{name} 需要“command”。</translation>
    </message>
    <message>
        <source>and {count} more</source>
        <translation>还有 {count} 个</translation>
    </message>
    <message>
        <source>asks a question</source>
        <translation>有提问</translation>
    </message>
    <message>
        <source>at most {amount}</source>
        <translation>最多 {amount}</translation>
    </message>
    <message>
        <source>at most {amount} a run</source>
        <translation>每次最多 {amount}</translation>
    </message>
    <message>
        <source>attention</source>
        <translation>需注意</translation>
    </message>
    <message>
        <source>balance {amount}</source>
        <translation>余额 {amount}</translation>
    </message>
    <message>
        <source>blocked</source>
        <translation>受阻</translation>
    </message>
    <message>
        <source>cancelled</source>
        <translation>已取消</translation>
    </message>
    <message>
        <source>cannot be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>checkbox already marked</source>
        <translation>复选框已有标记</translation>
    </message>
    <message>
        <source>compared with the peak price</source>
        <translation>与高峰价相比</translation>
    </message>
    <message>
        <source>conflict: {path}</source>
        <translation>冲突：{path}</translation>
    </message>
    <message>
        <source>conflict: {path}, also changed by task {tasks}</source>
        <translation>冲突：{path}，任务 {tasks} 也改过它</translation>
    </message>
    <message>
        <source>delete: {path}</source>
        <translation>删除：{path}</translation>
    </message>
    <message>
        <source>deleted</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>delivered: {path}</source>
        <translation>已交付：{path}</translation>
    </message>
    <message>
        <source>done</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>done, changed nothing</source>
        <translation>已完成，没有改动</translation>
    </message>
    <message>
        <source>done, checks pass</source>
        <translation>已完成，检查通过</translation>
    </message>
    <message>
        <source>done, fails once merged</source>
        <translation>已完成，合并后检查失败</translation>
    </message>
    <message>
        <source>done, needs a look</source>
        <translation>已完成，需人工查看</translation>
    </message>
    <message>
        <source>done, nothing was verified</source>
        <translation>已完成，未经验证</translation>
    </message>
    <message>
        <source>done, proven</source>
        <translation>已完成，已证实</translation>
    </message>
    <message>
        <source>done, to be checked again</source>
        <translation>已完成，待重新检查</translation>
    </message>
    <message>
        <source>dsh&apos;s own sandbox cannot work in this folder. Set `sandbox = false` under [agents.dsh] to run without one.</source>
        <translation>dsh 自带的沙箱无法在此文件夹中工作。如要不用沙箱运行，请在 [agents.dsh] 下设置 `sandbox = false`。</translation>
    </message>
    <message>
        <source>error</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>excluded by the contract</source>
        <translation>已被契约排除</translation>
    </message>
    <message>
        <source>exit code {code}</source>
        <translation>退出码 {code}</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>finished or cancelled</source>
        <translation>已完成或已取消</translation>
    </message>
    <message>
        <source>flex tier</source>
        <translation>flex 档</translation>
    </message>
    <message>
        <source>gave up</source>
        <translation>已放弃</translation>
    </message>
    <message>
        <source>generated</source>
        <translation>自动生成</translation>
    </message>
    <message>
        <source>git {version} is too old for a branch.</source>
        <translation>git {version} 太旧，无法使用分支。</translation>
    </message>
    <message>
        <source>in the keyring</source>
        <translation>存于密钥环</translation>
    </message>
    <message>
        <source>it changed {files}, and those changes were dropped</source>
        <translation>它改动了 {files}，这些改动已被丢弃</translation>
    </message>
    <message>
        <source>it did not answer</source>
        <translation>它没有响应</translation>
    </message>
    <message>
        <source>it did not run</source>
        <translation>没有运行</translation>
    </message>
    <message>
        <source>it is not a Nightshift database</source>
        <translation>它不是 Nightshift 的数据库</translation>
    </message>
    <message>
        <source>it speaks version {theirs} of ACP, and Nightshift speaks version {ours}</source>
        <translation>它使用 ACP 第 {theirs} 版，而 Nightshift 使用第 {ours} 版</translation>
    </message>
    <message>
        <source>its name cannot be looked up</source>
        <translation>域名无法解析</translation>
    </message>
    <message>
        <source>its process ended</source>
        <translation>它的进程已结束</translation>
    </message>
    <message>
        <source>kept, since branches in git&apos;s reftable format cannot be undone: {path}</source>
        <translation>已保留，因为 git 的 reftable 格式分支无法撤销：{path}</translation>
    </message>
    <message>
        <source>kept, since it may contain a deleted file: {path}</source>
        <translation>已保留，因为其中可能有被删除的文件：{path}</translation>
    </message>
    <message>
        <source>larger than {limit} MB</source>
        <translation>大于 {limit} MB</translation>
    </message>
    <message>
        <source>left out</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>local port {port}</source>
        <translation>本机端口 {port}</translation>
    </message>
    <message>
        <source>macOS cannot give a task a private network.</source>
        <translation>macOS 无法为任务提供独立的网络。</translation>
    </message>
    <message>
        <source>missing: {path}</source>
        <translation>缺失：{path}</translation>
    </message>
    <message>
        <source>modified</source>
        <translation>修改</translation>
    </message>
    <message>
        <source>new</source>
        <translation>新</translation>
    </message>
    <message>
        <source>next queued {time}</source>
        <translation>下次于 {time} 加入队列</translation>
    </message>
    <message>
        <source>nightshift.toml has changed since you saw it, so nothing was trusted.</source>
        <translation>nightshift.toml 在你查看之后又有改动，因此没有信任任何内容。</translation>
    </message>
    <message>
        <source>no answer</source>
        <translation>没有响应</translation>
    </message>
    <message>
        <source>no budget limit</source>
        <translation>没有预算上限</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>not a file, folder or symbolic link</source>
        <translation>不是文件、文件夹或符号链接</translation>
    </message>
    <message>
        <source>not looked for: {path}</source>
        <translation>未查找：{path}</translation>
    </message>
    <message>
        <source>not needed</source>
        <translation>不需要</translation>
    </message>
    <message>
        <source>notes, given to every task</source>
        <translation>备注，会告知每个任务</translation>
    </message>
    <message>
        <source>now</source>
        <translation>现在</translation>
    </message>
    <message>
        <source>ok</source>
        <translation>正常</translation>
    </message>
    <message>
        <source>other models</source>
        <translation>其他模型</translation>
    </message>
    <message>
        <source>passed</source>
        <translation>通过</translation>
    </message>
    <message>
        <source>passed before</source>
        <translation>原先是通过的</translation>
    </message>
    <message>
        <source>paused</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>peak {hours} {timezone}</source>
        <translation>高峰 {hours} {timezone}</translation>
    </message>
    <message>
        <source>providers.{name} names the tariff &quot;{tariff}&quot;. The tariffs are: {known}.</source>
        <translation>providers.{name} 指定了资费“{tariff}”。现有的资费为：{known}。</translation>
    </message>
    <message>
        <source>providers.{name} needs &quot;openai_url&quot; or &quot;anthropic_url&quot;.</source>
        <translation>providers.{name} 需要“openai_url”或“anthropic_url”。</translation>
    </message>
    <message>
        <source>queued</source>
        <translation>排队中</translation>
    </message>
    <message>
        <source>ranks {rank} of {count} tries</source>
        <translation>在 {count} 次尝试中排第 {rank}</translation>
    </message>
    <message>
        <source>refused</source>
        <translation>已拒绝</translation>
    </message>
    <message>
        <source>renamed</source>
        <translation>重命名</translation>
    </message>
    <message>
        <source>restore: {path}</source>
        <translation>恢复：{path}</translation>
    </message>
    <message>
        <source>running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>still running after {time}</source>
        <translation>{time}后仍在运行</translation>
    </message>
    <message>
        <source>tariffs.{name} ends before it begins. Correct &quot;until&quot;.</source>
        <translation>tariffs.{name} 的结束早于开始。请更正 &quot;until&quot;。</translation>
    </message>
    <message>
        <source>tariffs.{name} has peak hours but no &quot;timezone&quot;.</source>
        <translation>tariffs.{name} 有高峰时段，但没有“timezone”。</translation>
    </message>
    <message>
        <source>tariffs.{name}.prices.{model} needs both &quot;uncached_input&quot; and &quot;output&quot;.</source>
        <translation>tariffs.{name}.prices.{model} 需要同时给出“uncached_input”和“output”。</translation>
    </message>
    <message>
        <source>task {id}</source>
        <translation>任务 {id}</translation>
    </message>
    <message>
        <source>the agent changed an earlier message between requests</source>
        <translation>智能体在请求之间改动了较早的消息</translation>
    </message>
    <message>
        <source>the agent changed its list of tools between requests</source>
        <translation>智能体在请求之间改动了工具列表</translation>
    </message>
    <message>
        <source>the agent changed its system prompt between requests</source>
        <translation>智能体在请求之间改动了系统提示词</translation>
    </message>
    <message>
        <source>the agent did not ask for caching, which this model requires</source>
        <translation>此模型须由请求方启用缓存，而智能体没有启用</translation>
    </message>
    <message>
        <source>the default</source>
        <translation>默认</translation>
    </message>
    <message>
        <source>the dependencies differ from yours, and {manager} can only install them through a `setup` command</source>
        <translation>依赖与你本机的不同，而 {manager} 只能通过 `setup` 命令安装</translation>
    </message>
    <message>
        <source>the lock file does not match the dependencies; `{relock}` regenerates it</source>
        <translation>锁文件与依赖不一致；可用 `{relock}` 重新生成</translation>
    </message>
    <message>
        <source>the output does not match {pattern}</source>
        <translation>输出与 {pattern} 不匹配</translation>
    </message>
    <message>
        <source>the output regex took too long</source>
        <translation>匹配输出的正则表达式耗时过长</translation>
    </message>
    <message>
        <source>the provider did not report cache use</source>
        <translation>服务商未报告缓存用量</translation>
    </message>
    <message>
        <source>the provider missed an unchanged start after a pause of over 5 minutes</source>
        <translation>请求开头未变，但间隔超过 5 分钟后服务商未命中</translation>
    </message>
    <message>
        <source>the provider missed them, though the agent kept their start unchanged</source>
        <translation>智能体没有改动请求开头，是服务商未命中</translation>
    </message>
    <message>
        <source>tomorrow</source>
        <translation>明天</translation>
    </message>
    <message>
        <source>too many files for a snapshot</source>
        <translation>文件太多，快照放不下</translation>
    </message>
    <message>
        <source>unavailable</source>
        <translation>不可用</translation>
    </message>
    <message>
        <source>undo only its lines: {path}</source>
        <translation>只撤销它改的行：{path}</translation>
    </message>
    <message>
        <source>unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>unverifiable</source>
        <translation>无法确认</translation>
    </message>
    <message>
        <source>unverified</source>
        <translation>未验证</translation>
    </message>
    <message>
        <source>was already failing</source>
        <translation>原本就失败</translation>
    </message>
    <message>
        <source>was failing, now passes</source>
        <translation>原先失败，现已通过</translation>
    </message>
    <message>
        <source>with shared context</source>
        <translation>附带共同的上下文</translation>
    </message>
    <message>
        <source>wrong usage</source>
        <translation>用法有误</translation>
    </message>
    <message>
        <source>yesterday</source>
        <translation>昨天</translation>
    </message>
    <message>
        <source>you release it</source>
        <translation>你手动放行</translation>
    </message>
    <message>
        <source>{address} is not a web page.</source>
        <translation>{address} 不是网页。</translation>
    </message>
    <message>
        <source>{amount} + unknown</source>
        <translation>{amount} + 未知</translation>
    </message>
    <message>
        <source>{base} and {remote} have diverged, so work from {remote} may conflict with {base}.</source>
        <translation>{base} 与 {remote} 已分叉，基于 {remote} 的改动可能与 {base} 冲突。</translation>
    </message>
    <message>
        <source>{base} is behind {remote}, so tasks run on old code. Missing commits: {count}.</source>
        <translation>{base} 落后于 {remote}，任务将在旧代码上运行。缺少的提交：{count} 个。</translation>
    </message>
    <message>
        <source>{branch} is pushed.</source>
        <translation>{branch} 已推送。</translation>
    </message>
    <message>
        <source>{cause} ({count} of them)</source>
        <translation>{cause}（{count} 次）</translation>
    </message>
    <message>
        <source>{check} changes {paths} when it runs. Those changes are not kept.</source>
        <translation>{check} 运行时会改动 {paths}。这些改动不会保留。</translation>
    </message>
    <message>
        <source>{count} blocked</source>
        <translation>{count} 个受阻</translation>
    </message>
    <message>
        <source>{count} blocked or failed</source>
        <translation>{count} 个受阻或失败</translation>
    </message>
    <message>
        <source>{count} build on work that cannot be merged.</source>
        <translation>{count} 个依赖无法合并的改动。</translation>
    </message>
    <message>
        <source>{count} days</source>
        <translation>{count} 天</translation>
    </message>
    <message>
        <source>{count} fail a check once merged.</source>
        <translation>{count} 个合并后检查失败。</translation>
    </message>
    <message>
        <source>{count} failed</source>
        <translation>{count} 个失败</translation>
    </message>
    <message>
        <source>{count} files</source>
        <translation>{count} 个文件</translation>
    </message>
    <message>
        <source>{count} files were dropped together.</source>
        <translation>一次拖入了 {count} 个文件。</translation>
    </message>
    <message>
        <source>{count} gave up</source>
        <translation>{count} 个已放弃</translation>
    </message>
    <message>
        <source>{count} have conflicts.</source>
        <translation>{count} 个有冲突。</translation>
    </message>
    <message>
        <source>{count} held at the gate</source>
        <translation>{count} 个在网关暂缓</translation>
    </message>
    <message>
        <source>{count} hours</source>
        <translation>{count} 小时</translation>
    </message>
    <message>
        <source>{count} merge cleanly and pass together.</source>
        <translation>{count} 个可以顺利合并，且一起通过检查。</translation>
    </message>
    <message>
        <source>{count} merge cleanly, but no check ran on them together.</source>
        <translation>{count} 个可以顺利合并，但没有一起运行过检查。</translation>
    </message>
    <message>
        <source>{count} minutes</source>
        <translation>{count} 分钟</translation>
    </message>
    <message>
        <source>{count} not run yet</source>
        <translation>{count} 个尚未运行</translation>
    </message>
    <message>
        <source>{count} questions</source>
        <translation>{count} 个提问</translation>
    </message>
    <message>
        <source>{count} requests missed the cache for {tokens} tokens, at an unknown cost: {why}.</source>
        <translation>{count} 次请求未命中缓存，共 {tokens} 个 token，费用未知：{why}。</translation>
    </message>
    <message>
        <source>{count} requests missed the cache, which cost {extra} more than hits: {why}.</source>
        <translation>{count} 次请求未命中缓存，比命中多花了 {extra}：{why}。</translation>
    </message>
    <message>
        <source>{count} running</source>
        <translation>{count} 个运行中</translation>
    </message>
    <message>
        <source>{count} seconds</source>
        <translation>{count} 秒</translation>
    </message>
    <message>
        <source>{count} selected</source>
        <translation>已选 {count} 个</translation>
    </message>
    <message>
        <source>{count} sent back</source>
        <translation>{count} 个已发回智能体</translation>
    </message>
    <message>
        <source>{count} tasks</source>
        <translation>{count} 个任务</translation>
    </message>
    <message>
        <source>{count} to review</source>
        <translation>{count} 个待审阅</translation>
    </message>
    <message>
        <source>{count} waiting</source>
        <translation>{count} 个等待中</translation>
    </message>
    <message>
        <source>{count} warnings</source>
        <translation>{count} 条警告</translation>
    </message>
    <message>
        <source>{days}d {hours}h</source>
        <translation>{days}天{hours}小时</translation>
    </message>
    <message>
        <source>{done} of {total} done</source>
        <translation>已完成 {done}/{total}</translation>
    </message>
    <message>
        <source>{done} of {total} done, {failed} failed, {blocked} blocked, {cancelled} cancelled, {retried} retried</source>
        <translation>共 {total} 个任务：完成 {done}，失败 {failed}，受阻 {blocked}，取消 {cancelled}，重试过 {retried}</translation>
    </message>
    <message>
        <source>{failed} failed before the change, and passes with it.</source>
        <translation>{failed} 在改动前失败，改动后通过。</translation>
    </message>
    <message>
        <source>{failed} is flaky: it failed, and then passed on the same files.</source>
        <translation>{failed} 结果不稳定：在同样的文件上先失败，后来又通过了。</translation>
    </message>
    <message>
        <source>{files} came from your checkout, and may hold secrets.</source>
        <translation>{files} 来自你的工作区，可能含有机密。</translation>
    </message>
    <message>
        <source>{files} cannot be put back without risk to other work, so nothing was undone.</source>
        <translation>恢复 {files} 可能损及其他工作，因此没有撤销任何内容。</translation>
    </message>
    <message>
        <source>{files} changed again after the task, so nothing was undone.</source>
        <translation>{files} 在任务之后又被更改过，因此没有撤销任何内容。</translation>
    </message>
    <message>
        <source>{files} files, {size} MB.</source>
        <translation>{files} 个文件，{size} MB。</translation>
    </message>
    <message>
        <source>{files} may hold the only copy of something that the task removed, so nothing was undone.</source>
        <translation>{files} 可能存有任务所删内容的唯一副本，因此没有撤销任何内容。</translation>
    </message>
    <message>
        <source>{file} is not trusted, so it cannot relax any limit.</source>
        <translation>{file} 尚未受信任，因此不能放宽任何限制。</translation>
    </message>
    <message>
        <source>{folder} already has {files}, so nothing was saved.</source>
        <translation>{folder} 中已有 {files}，因此未保存任何文件。</translation>
    </message>
    <message>
        <source>{folder} contains your whole home folder, so no agent may work in it.</source>
        <translation>{folder} 包含你的整个主目录，因此不允许智能体在其中工作。</translation>
    </message>
    <message>
        <source>{folder} contains your whole home folder. The task may change any file in it, and a rollback would undo what other programs write there meanwhile. Add the task in the project&apos;s folder, or name that with --cwd.</source>
        <translation>{folder} 包含你的整个主目录。任务可能改动其中任何文件，回滚还会撤销其他程序在此期间写入的内容。请在项目文件夹中添加任务，或用 --cwd 指定它。</translation>
    </message>
    <message>
        <source>{folder} has no commit yet.</source>
        <translation>{folder} 还没有任何提交。</translation>
    </message>
    <message>
        <source>{folder} has no local branch &quot;{branch}&quot;.</source>
        <translation>{folder} 没有名为“{branch}”的本地分支。</translation>
    </message>
    <message>
        <source>{folder} has no remote branch &quot;{branch}&quot;.</source>
        <translation>{folder} 中没有远程分支“{branch}”。</translation>
    </message>
    <message>
        <source>{folder} has no remote to push to.</source>
        <translation>{folder} 没有可推送的远程仓库。</translation>
    </message>
    <message>
        <source>{folder} is not in a git repository&apos;s working tree.</source>
        <translation>{folder} 不在 git 仓库的工作区中。</translation>
    </message>
    <message>
        <source>{folder} is not on your PATH any more.</source>
        <translation>{folder} 已不在 PATH 中。</translation>
    </message>
    <message>
        <source>{folder} is on no branch: its HEAD is detached.</source>
        <translation>{folder} 不在任何分支上：HEAD 处于分离状态。</translation>
    </message>
    <message>
        <source>{folder} is on your PATH, in terminals that you open from now on.</source>
        <translation>{folder} 已加入 PATH，对此后打开的终端生效。</translation>
    </message>
    <message>
        <source>{folder}, on {base}</source>
        <translation>{folder}，基于 {base}</translation>
    </message>
    <message>
        <source>{hours}h {minutes}m</source>
        <translation>{hours}小时{minutes}分</translation>
    </message>
    <message>
        <source>{id}  held for {time}  {client}  {model}  {reason}</source>
        <translation>{id}  已暂缓 {time}  {client}  {model}  {reason}</translation>
    </message>
    <message>
        <source>{id} is a task&apos;s id, and a reply goes to one task.</source>
        <translation>{id} 是任务 ID，而一条回复只能发给一个任务。</translation>
    </message>
    <message>
        <source>{label}: {text}</source>
        <translation>{label}：{text}</translation>
    </message>
    <message>
        <source>{minutes} min</source>
        <translation>{minutes} 分钟</translation>
    </message>
    <message>
        <source>{minutes}m {seconds}s</source>
        <translation>{minutes}分{seconds}秒</translation>
    </message>
    <message>
        <source>{name} cannot be an environment variable.</source>
        <translation>{name} 不能用作环境变量。</translation>
    </message>
    <message>
        <source>{name} holds a provider&apos;s key, which is never stored with a task.</source>
        <translation>{name} 里是服务商的密钥，密钥绝不会随任务保存。</translation>
    </message>
    <message>
        <source>{name} is set up.</source>
        <translation>{name} 已设置好。</translation>
    </message>
    <message>
        <source>{path} already exists.</source>
        <translation>{path} 已存在。</translation>
    </message>
    <message>
        <source>{path} cannot be read: {error}.</source>
        <translation>无法读取 {path}：{error}。</translation>
    </message>
    <message>
        <source>{path} cannot be written: {error}.</source>
        <translation>无法写入 {path}：{error}。</translation>
    </message>
    <message>
        <source>{path} does not exist.</source>
        <translation>{path} 不存在。</translation>
    </message>
    <message>
        <source>{path} holds more than {limit} files and folders, too many for a snapshot.</source>
        <translation>{path} 中的文件和文件夹超过 {limit} 个，无法创建快照。</translation>
    </message>
    <message>
        <source>{path} is a folder, and only files can be attached.</source>
        <translation>{path} 是文件夹，而附件只能是文件。</translation>
    </message>
    <message>
        <source>{path} is damaged.</source>
        <translation>{path} 已损坏。</translation>
    </message>
    <message>
        <source>{path} is not a file.</source>
        <translation>{path} 不是文件。</translation>
    </message>
    <message>
        <source>{path} is not a folder.</source>
        <translation>{path} 不是文件夹。</translation>
    </message>
    <message>
        <source>{path} no longer exists.</source>
        <translation>{path} 已不存在。</translation>
    </message>
    <message>
        <source>{path} was written by a newer Nightshift.</source>
        <translation>{path} 是更新版本的 Nightshift 写入的。</translation>
    </message>
    <message>
        <source>{path}: entries were removed</source>
        <translation>{path}：有条目被删除</translation>
    </message>
    <message>
        <source>{percent}% of input cached</source>
        <translation>输入缓存命中率 {percent}%</translation>
    </message>
    <message>
        <source>{program} cannot be started: {error}.</source>
        <translation>无法启动 {program}：{error}。</translation>
    </message>
    <message>
        <source>{program} did not start: {error}.</source>
        <translation>{program} 没有启动：{error}。</translation>
    </message>
    <message>
        <source>{project} has no notes.</source>
        <translation>{project} 没有备注。</translation>
    </message>
    <message>
        <source>{provider} cannot be reached, since {time}.</source>
        <translation>{provider} 自 {time} 起无法连接。</translation>
    </message>
    <message>
        <source>{provider} cannot be reached: {error}.</source>
        <translation>无法连接 {provider}：{error}。</translation>
    </message>
    <message>
        <source>{provider} could not be reached for {length}, from {time}.</source>
        <translation>{provider} 自 {time} 起有 {length}无法连接。</translation>
    </message>
    <message>
        <source>{provider} does not list the model {model}.</source>
        <translation>{provider} 没有列出模型 {model}。</translation>
    </message>
    <message>
        <source>{provider} has been busy or down since {time}.</source>
        <translation>{provider} 自 {time} 起繁忙或宕机。</translation>
    </message>
    <message>
        <source>{provider} has been out of quota or balance since {time}.</source>
        <translation>{provider} 自 {time} 起额度或余额已用完。</translation>
    </message>
    <message>
        <source>{provider} has no flex tier.</source>
        <translation>{provider} 没有 flex 档。</translation>
    </message>
    <message>
        <source>{provider} has no tariff: its requests never wait, and their cost is unknown or only estimated.</source>
        <translation>{provider} 没有资费：请求从不暂缓，费用未知或仅为估算。</translation>
    </message>
    <message>
        <source>{provider} has the tariff {tariff}, because config.toml says so.</source>
        <translation>{provider} 使用资费 {tariff}，由 config.toml 指定。</translation>
    </message>
    <message>
        <source>{provider} has the tariff {tariff}, chosen by the host in its URL.</source>
        <translation>{provider} 使用资费 {tariff}，由其 URL 的主机名决定。</translation>
    </message>
    <message>
        <source>{provider} needs a working key or a top-up.</source>
        <translation>{provider} 需要可用的密钥或充值。</translation>
    </message>
    <message>
        <source>{provider} refused this key.</source>
        <translation>{provider} 拒绝了这个密钥。</translation>
    </message>
    <message>
        <source>{provider} says that no balance or quota is left.</source>
        <translation>{provider} 表示余额或额度已用完。</translation>
    </message>
    <message>
        <source>{provider} was busy or down for {length}, from {time}.</source>
        <translation>{provider} 自 {time} 起繁忙或宕机了 {length}。</translation>
    </message>
    <message>
        <source>{provider} was out of quota for {length}, from {time}.</source>
        <translation>{provider} 自 {time} 起有 {length}没有额度。</translation>
    </message>
    <message>
        <source>{ran} of {total} items could be run; missing: {missing}</source>
        <translation>共 {total} 项，运行了 {ran} 项，缺少：{missing}</translation>
    </message>
    <message>
        <source>{ran}, missing: {missing}</source>
        <translation>{ran}，缺少：{missing}</translation>
    </message>
    <message>
        <source>{ran}/{total} ran</source>
        <translation>已运行 {ran}/{total}</translation>
    </message>
    <message>
        <source>{remote} could not be fetched, so the task began from its last known tip: {error}</source>
        <translation>无法获取 {remote}，任务从其最后已知的提交开始：{error}</translation>
    </message>
    <message>
        <source>{remote} has other commits on &quot;{branch}&quot;, and Nightshift never pushes by force.</source>
        <translation>{remote} 的“{branch}”上有其他提交，而 Nightshift 从不强制推送。</translation>
    </message>
    <message>
        <source>{seconds}s</source>
        <translation>{seconds}秒</translation>
    </message>
    <message>
        <source>{source} is larger than {limit} KB.</source>
        <translation>{source} 超过了 {limit} KB。</translation>
    </message>
    <message>
        <source>{source} is not UTF-8 text.</source>
        <translation>{source} 不是 UTF-8 文本。</translation>
    </message>
    <message>
        <source>{source} is not the address of a proxy.</source>
        <translation>{source} 不是代理地址。</translation>
    </message>
    <message>
        <source>{source} is not valid TOML: {error}.</source>
        <translation>{source} 不是有效的 TOML：{error}。</translation>
    </message>
    <message>
        <source>{spent} of {limit}</source>
        <translation>{spent} / {limit}</translation>
    </message>
    <message>
        <source>{status}, accepted</source>
        <translation>{status}，已接受</translation>
    </message>
    <message>
        <source>{status}, discarded</source>
        <translation>{status}，已丢弃</translation>
    </message>
    <message>
        <source>{status}, kept</source>
        <translation>{status}，已保留</translation>
    </message>
    <message>
        <source>{status}, rolled back</source>
        <translation>{status}，已回滚</translation>
    </message>
    <message>
        <source>{status}, rolled back partially</source>
        <translation>{status}，已部分回滚</translation>
    </message>
    <message>
        <source>{tokens} ({cached})</source>
        <translation>{tokens}（{cached}）</translation>
    </message>
    <message>
        <source>{uncachedInput} input, {cacheRead} cache read, {cacheWrite} cache write, {output} output</source>
        <translation>输入 {uncachedInput}，缓存读取 {cacheRead}，缓存写入 {cacheWrite}，输出 {output}</translation>
    </message>
    <message>
        <source>{uncachedInput} input, {output} output</source>
        <translation>输入 {uncachedInput}，输出 {output}</translation>
    </message>
    <message>
        <source>{variable} is set, and is used instead of the keyring.</source>
        <translation>已设置 {variable}，将使用它而不是密钥环。</translation>
    </message>
    <message>
        <source>{viewed} of {total} viewed</source>
        <translation>已查看 {viewed}/{total}</translation>
    </message>
    <message>
        <source>{work}; saved {amount}</source>
        <translation>{work}；节省了 {amount}</translation>
    </message>
    <message>
        <source>“{other}” left unfinished work in this folder. Retry that task, keep its changes, or roll it back.</source>
        <translation>“{other}”在此文件夹中留下了未完成的改动。请重试那个任务、保留其改动或将其回滚。</translation>
    </message>
    <message>
        <source>“{task}” will be stopped. A shell command does not start again until you retry it.</source>
        <translation>“{task}”将被停止。shell 命令在你重试之前不会再次运行。</translation>
    </message>
    <message>
        <source>“{task}” will stop now, and resume the next time Nightshift starts.</source>
        <translation>“{task}”将立即停止，并在下次启动 Nightshift 时继续。</translation>
    </message>
    <message>
        <source>“{title}” comes after this task, and would no longer start from its work.</source>
        <translation>“{title}”排在此任务之后，这样它将不再以此任务的改动为起点。</translation>
    </message>
    <message>
        <source>“{title}” will not be queued again. The tasks that it has made stay.</source>
        <translation>“{title}”不会再加入队列。它已经生成的任务会保留。</translation>
    </message>
    <message>
        <source>… and {count} more characters</source>
        <translation>……还有 {count} 个字符</translation>
    </message>
    <message>
        <source>… changes not shown: {count}</source>
        <translation>……未显示的改动：{count}</translation>
    </message>
    <message>
        <source>… the rest of this file&apos;s changes is not shown</source>
        <translation>……此文件的其余改动未显示</translation>
    </message>
    <message>
        <source>…and {count} more</source>
        <translation>……另有 {count} 项</translation>
    </message>
    <message>
        <source>…the whole log is in {path}</source>
        <translation>……完整日志见 {path}</translation>
    </message>
</context>
</TS>
