# Patterns run on lower-case text, with figures for number words and "not" for "n't". `@name` stands for a term.
terms:
  gap: '(?:[^.?!\n]|\.\S){0,70}?'
  near: '(?:[^.?!\n]|\.\S){0,25}?'
  about: '(?:(?:~ ?|about |around |roughly |over |almost |nearly |only |just |more than |up to |approx\w*\.? ))*(?:[\d.]+ ?(?:-|~|to) ?)?'
  time: '\b\d+(?:\.\d+)? ?(?:ms|milliseconds?|s|secs?|seconds?|mins?|minutes?|hours?)\b'
  request: 'requests?|inferences?|predictions?|calls?|invocations?|quer(?:y|ies)|prompts?|images?|predict\w*|jobs?'
  instance: 'instances?|replicas?|pods?|nodes?|hosts?|copies|servers?|backends?|containers?'
  gpu: '\bgpus?\b|\bcuda\b|\bvram\b|\bcards?\b'
  load: 'concurren\w+|parallel (?:requests|calls|users)|in parallel|simultaneous\w*|at (?:once|the same (?:time|moment))|under (?:heavy |high )?load|load[- ]?test\w*|stress|locust|jmeter|\bqps\b|\brps\b|(?:many|multiple|several|more|\d+) (?:\w+ )?(?:users|clients|callers|threads|requests)|traffic|request[- ]rate'
  slow: 'slow\w*|sluggish|crawls?|perform\w* (?:bad|poor|dread|terri|aw)|latenc\w+|\bttft\b|(?:half|third|quarter) (?:of )?the speed|(?:takes?|took|taking|needs?|waits?|waiting) @near(?:@time|long|minutes|forever|ages)|too long|(?:low|poor|bad|worse|lower|less|only) @near(?:throughput|performance|speed|tok)|(?:throughput|performance|speed|qps|rps|tps)@near(?:low|poor|bad|terrible|awful|worse|drop|fall|fell|degrad|only|stays|same|not|barely|hardly)|(?:no|not|not any) (?:faster|quicker|speed-?up)|speed (?:it |this )?up|faster|tok(?:en)?s?(?:/| per | a )s|delay|regress'
  hangs: '\bhangs?\b|\bhung\b|\bhanging|stuck|freez\w+|frozen?|\bstall\w*|deadlock\w*|unresponsive|stops? (?:responding|answering|generating|processing|at)|(?:simply|just|silently) stops|nothing (?:ever )?comes back|never (?:returns?|responds?|answers?|finish\w*|completes?|ends?|gets?|comes? back)|no (?:response|reply|answer)|for ?ever\b|indefinitely|no further than|(?<!pod and )(?<!replica and )stays there|runs and runs|goes (?:quiet|silent)|never gives|just sits|sits there|no progress|stops here|(?:never|not) gets? (?:past|beyond)'
  fails: 'fail\w*|break(?:s|ing)\b|errors?\b|crash\w*|dies|died|dying|killed|restart\w*|broken|(?:not|never) (?:work|start|come up|comes up|deploy|load|run|rolls? out)\w*|exception|\btime[sd]? ?outs?|refus\w+|\b[45]\d\ds?\b'
  unwell: '@fails|@hangs|can not|unable|never|not (?:\w+ )?(?:ready|up|available|pick|us|download)|reject|complain'
  denied: 'denied|forbid\w*|unauthori[sz]ed|\b40[13]s?\b|not (?:\w+ )?(?:allowed|permitted|authori[sz]ed)|no (?:\w+ )?(?:permissions?|rights|access)\b|permissions? (?:errors?|problems?|issues?)'
  amiss: '@unwell|@denied|could not|\bexit(?:s|ed|ing)?\b|g[ia]ves? up|(?:falls?|fell) over|erroring|blocked|missing|\bdie\b|goes down'
  unplaced: '(?:pods?|predictors?|deployments?|replicas?|inferenceservices?|isvc|workers?|pvcs?|claims?)\b(?:(?!requests)[^.?!\n]|\.\S){0,70}?pending(?! req| termination)|(?:stuck|stays?|remains?|sits?|hangs?|status|they are)\W+(?:\w+ ){0,2}pending|pending (?:state|status|forever|pods?)|unschedul|failedscheduling|(?:not|never|unable to|fail\w* to|nothing) (?:be |gets? |being |getting )?(?:placed|schedul|land\b|assigned to (?:a|any) node|(?:get|find) (?:a|any) node)|scheduler (?:\w+ )?not (?:find|place|fit)'
  unreached: '(?:not|never|unable to|fail\w* to|no longer) (?:\w+ ){0,2}(?:connect|reach|resolv|contact|talk|get (?:out|to)\b)|unreachable|connect\w*@gap(?:time[sd]? ?out|timing out)|(?:@hangs) (?:\w+ ){1,2}connect|no route to'
  outgrows: '(?:runs?|ran|running|is|are|goes|went|almost) out of|not enough|insufficient|too (?:small|little|low|much)|\bfull\b|fill(?:s|ed|ing)?\b|exceed\w*|exhaust\w*|used (?:up|all)|\blow on|pressure|(?:hit|reach|pass|blow|blew|over|above|beyond)\w*@near(?:limit|quota)|no (?:\w+ )?left'
  oversized: '\b413s?\b|too (?:big|large)|(?:large|big)(?:r|ger)?\b|(?:over|above|more than|exceed\w*) (?:\d+ ?[mk]i?b\b|@near(?:size|limit))'
  replaced: 'roll(?:ing|outs?)|scal\w+[ -](?:in|down)\b|(?:pods?|replicas?)@near(?:replaced|terminat|delet|evicted|shut\w* down|removed|is stopped|stops\b)|(?:remov|terminat|replac)\w+ (?:an? |the |old )*(?:pod|replica)|drain|redeploy|(?:during|each|every|when)@near(?:deploys?\b|upgrade|release)|grace period|of grace'
  # What tells a question, or a note that all is well, from a complaint.
  wishes: '(?:^|[.?!,] )(?:how (?:do|can|should|to|much|many|does|would)|what(?:.s| is| are| should| happens)|which|where (?:do|can|should|is)|is (?:it|there)|does|can|could|should)\b[^\n]*\?|(?:would|.d) like to|planning to|^(?:i|we) want to (?:avoid|prevent)|plan to|feature request|looking for|any (?:tips|advice)|^(?:thanks|thank you|hi|hello)\W*$|best practice|release notes|\bpr (?:adds|for)'
  supposes: '\b(?:what (?:happens|would happen) (?:if|when)|what if|in case|to (?:avoid|prevent)|(?:could|might) (?:be|get) (?=oom|evict)|(?:set|configure|raise|change|increase) (?:the |an? )?(?:\w+ )?time-?outs?)[^.?!\n]*'
  suffers: '@trouble|@amiss|@outgrows|\bnot\b|\bno\b|\bbut\b|only|keeps?\b|\boom|pending|evict|throttl|always|still|instead|\btoo\b|grow'
  mended: '^(?:fixed|solved|resolved)\b|(?:is|was|are|were|been|now) (?:fixed|solved|resolved)\b|(?:problem|issue|error)s? (?:is|are) gone|(?<!not )(?:works?|working|fine|runs|running|scheduled|happy|healthy) (?:\w+ )?(?:now|again)\b|now (?:\w+ ){0,2}works|no more (?:\w+ )?(?:errors|\d{3}s|restarts|crashes|time-?outs|ooms?)|no longer (?:get\w* |being )?(?:oom|crash|restart|evict|pending)|that (?:was|did|fixed|solved) it|solved (?:the|it|my|our)|all good|(?:are|am) happy|\bclosing\.?$'
  persists: '\b(?:but|however|yet|still|though|although|until|except|why|only|then)\b|\?|\.\s.*(?:@amiss|@slow)'
  costs: 'bill\w*|charg\w+|\bcosts?\b(?! (?:about )?\d)|cheap\w*|costing|costly|expensive|\$ ?\d|paying|\bpay\b|dollars'
  trouble: '@slow|@hangs|@fails|@costs|wrong|problem|not (?:us|scal)\w+|idle|leak|\bwhy\b|under-?(?:used|utili)|\bonly \d|always (?:at )?100 ?%'
  # More than that a line looks alarming.
  outage: 'crash\w*|\bdie[sd]\b|killed|\boom\w*|out of memory|restart(?:s|ing)\b|@hangs|too slow|\bfails\b|failing|(?:not|never) (?:work|start|come up|comes up|deploy|respond|become)'
  personal: '\b(?:i|my|we|our)\b|\?'
  asks_if_fine: '(?:is|does|do|are) (?:\w+ ){1,4}(?:ok|okay|fine|right|good|healthy|sane|sensible|correct)\b|(?:check|review|look over) (?:this|these|my|our)|^here (?:is|are)\b'
  # The server must have started for anyone to say this.
  runs: '@slow|@load|responds|answers|generat\w+|serves|works|utili[sz]ation'
  batch: 'batch transform|transform job'
  first_token: '\bttft\b|first[- ](?:time-to-)?token|prefill|prefix|prompt'
  idle_gpus: '(?:only|just) @near(?:1|a single) gpu|(?:@gpu)@near(?:@idle)'
  offload: '@slow|layers?|offload|\bcpu\b'
  scaling: 'auto-? ?scal\w+|scal(?:e|es|ed|ing)[ -](?:out|up|in|down|polic\w+|to)|\bhpa\b|\bkeda\b|target[- ]tracking|not scale'
  idle: 'idle|unused|not (?:being |really |actually |even )?(?:us|utili[sz])\w+|never (?:\w+ )?us\w+|\b0(?:\.0)? ?%|at 0\b|near 0\b'
  fetching: 'init:\d/\d|podinitializing|(?:storage|model).init(?:iali[sz]er| container)|\bthe initiali[sz]er|object stor|initializer-entrypoint|storage\.download|rclone|pull\w* (?:the )?model from|\bminio\b|\bbuckets?\b|(?:s3|gs|gcs|pvc)://'
  shards: 'tensor[-_ ]parallel\w*|\btp\b|\btp ?=? ?[2-9]|multi(?:ple|-| )? ?(?:gpus?|nodes?)|num[-_]shard|sharded|[2-9] (?:\w+ ){0,3}(?:gpus|cards|nodes|shards)|nccl|pipeline[-_ ]parallel'

# `says` is looked for in sentences, and `shows` in the code beside them. VALUE is the group that matched.
facts:
  - {fact: instance_type, shows: '\b(ml\.[a-z]\w{1,8}\.\d*x?(?:large|medium))\b'}
  - {fact: instance_type, says: '\b(?:ml\.)?((?:[cmrtgp]\d[a-z]{0,3}|inf[12]|trn1)\.\d*x?(?:large|medium))\b', value: 'ml.VALUE', with: 'sagemaker|endpoint|\bml\.'}
  - {fact: platform, says: '\bsagemaker\b|cloudwatch|batch transform|jumpstart|serverless endpoint|inference component|\bml\.[a-z]+\d\w*\.\d*x?large', value: sagemaker}
  - {fact: platform, says: '\bbaseten\b|\btruss\b', value: baseten}
  - {fact: platform, says: '\bkubernetes\b|\bk8s\b|\bkserve\b|kfserving|\bknative\b|\b[gea]k[es]\b|openshift|\bhelm\b|\b(?:(?:no|not|without) (?:\w+ ){0,2})?pods?\b|modelmesh|seldon|\bkube(?:flow|ray|ai)\b|minikube|microk8s|\bk[03][sd]\b|\brke2|\bkaito\b|\bllm-d\b|aibrix|production.stack|vllm-stack|inferenceservice|\bisvc\b|ray(?:service|cluster)|nim(?:service|cache| operator)|leaderworkerset|statefulset|\bpvcs?\b|\bistio|karpenter|\byatai|kthena|llmaz|llmkube|\bargo ?cd|crashloop|daemonset|configmap|init.?container|limits\.(?:memory|cpu)|\bhpa\b|\bkeda\b|kubectl|servingruntime|\brancher\b|\btalos\b|envoy (?:ai )?gateway|httproute|inference gateway|inferencepool|\bkubelet\b|\bkourier\b|containerport|targetport|\bnodeport|\bnodepool|\bhami\b|gpu operator|device.plugin|storage.initiali[sz]er|subchart|node drain|vllm stack|(?:(?:no|not|without) (?:\w+ ){0,2})?(?:\btaint|toleration|node.?(?:selector|affinity|pool|group)|anti-affinity|resource.?quota|limit.?range|\bkueue\b|emptydir|hostpath|volume.?(?:claim|mount)|storage.?(?:class|uri)|\bscc\b|runas(?:nonroot|user)|fsgroup|readonlyroot|security.?context|network.?polic|coredns|nvidia\.com/gpu|m(?:in|ax)replicas|containerconcurrency|queue-proxy|targetport|cluster.local|oomkilled|imagepull|containercreating|disk.?pressure|(?:liveness|readiness|startup) ?(?:probe|check)|\bliveness\b|replicaset|\birsa\b|metrics-server|gcsfuse|data connection|crash loop|runtimeclass)', value: kubernetes}
  - {fact: platform, says: '\bingress\b|\bnamespaces?\b|/mnt/models|\bnfs\b@gap mount|mount\w*@gap\bnfs\b|\b(?:graviton|arm|spot|on-demand) nodes?|\bnodes can|readwriteonce|\bnvcr\.io|:predict\b|(?:not|never|got|get) (?:be )?(?:scheduled|placed)|\bcluster\b|\bpredictors?\b|\bsidecar|\bprobes?\b|\bgpu nodes?\b|\b(?:our|the|new|older|private) nodes\b|\benvoy\b|\brollout\b|service.?account', value: kubernetes, unless: 'docker|compose|swarm|slurm|\bec[2s]\b|bare.?metal|ray cluster|estimator|predictor\.|(?<!health )endpoint|cloud run|vertex|databricks'}
  - {fact: platform, shows: '\bkubectl |\.svc(?:\.cluster\.local|:\d)|knative\.dev|\.k8s\.io|kserve|kfserving|seldon|/mnt/models|inferenceservice|inferencepool|serviceaccount|crashloopbackoff|\bkubelet\b|istio-proxy|queue-proxy', value: kubernetes, unless: 'sagemaker|baseten|truss|torchserve|/ts/|org\.pytorch'}
  - {fact: mode, shows: 'serverless_?(?:inference_?)?config', value: serverless}
  - {fact: mode, shows: 'async_?inference_?config|invoke_endpoint_async', value: async}
  - {fact: mode, says: 'serverless (?:\w+ )?(?:endpoint|inference)|sagemaker serverless', value: serverless, unless: '(?:use|using|try|to|switch\w*) (?:an? )?serverless[^.]*\?'}
  - {fact: mode, says: 'async\w* (?:\w+ )?(?:endpoint|inference)|sagemaker async', value: async}
  - {fact: multi_model, shows: 'multidatamodel|"?mode"?\W+multimodel|targetmodel', value: "true"}
  - {fact: multi_model, says: 'multi-? ?model endpoint|\bmme\b', value: "true"}
  - {fact: instances, shows: '(?:initial_?)?instance_?count\W{1,4}(\d+)'}
  - {fact: instances, says: '(?<![\w.-])(\d+) (?:ml\.\S+ )?(?:instances|replicas|pods)\b'}
  - {fact: instances, says: '(?<![\w.-])(\d+) ?x? ml\.'}
  - {fact: workers, shows: 'model_server_workers ?= ?(\d+)|default_workers_per_model ?= ?(\d+)'}
  - {fact: workers, says: '(?<![\w.-])(\d+) (?:model |gunicorn |server )?workers?\b(?!@near(?:call|send|invok))'}
  - {fact: clients, says: '(?<![\w.-])(\d+) (?:\w+ ){0,2}(?:clients|users|callers|consumers|(?:workers|threads|processes|lambdas)(?=@near(?:call|send|invok|hit)))'}
  - {fact: clients, says: '(?<![\w.-])(\d+) (?:concurrent|parallel|simultaneous) (?:@request)|concurrency (?:of|is|=) (\d+)|(?:send|make|fire)\w* (\d+) (?:\w+ )?(?:at once|at the same time|in parallel|concurrently)'}
  - {fact: rate, says: '(?<![\w.-])(\d+(?:\.\d+)?) ?(?:qps|rps|tps|req/s|(?:@request)(?: per | a |/)s(?:ec(?:ond)?)?)\b', value: 'VALUE/s'}
  - {fact: rate, says: '(?<![\w.-])(\d+(?:\.\d+)?) ?(?:rpm|(?:@request)(?: per | a |/)min)', value: 'VALUE/min'}
  - {fact: rate, says: '(?<![\w.,-])(\d+) (?:@request)(?: per | a |/)day', value: 'VALUE/day'}
  - {fact: load_time, says: '(?:takes?|took|needs?) @about(@time) to (?:load|start)|(?:loading|load time|start-?up)@near(?:takes?|took|is|of) @about(@time)'}
  - {fact: service_time, says: '(@time) (?:alone|by itself|on its own|in isolation|when idle|without load|for (?:a single|1) )'}
  - {fact: service_time, says: '(?:\b1|single) (?:@request)@near(?:takes?|took|needs?|is) @about(@time)'}
  - {fact: service_time, says: 'with (?:1|a single) (?:user|client|caller),? it(?:.s| is| takes) @about(@time)'}
  - {fact: latency, says: '(?:averag\w+|under load|end[- ]to[- ]end|latency|response times?)@near (?:is |of |at |to )?@about(@time)'}
  - {fact: latency, says: '(@time) (?:end[- ]to[- ]end|under load|on average)'}
  - {fact: latency, says: '(?:with|at|under) @near(?:@load)@gap(?:takes?|took|waits?|to) @about(@time)'}
  - {fact: service_time, says: '(?:\ban?|each|every|the|my|our) (?:@request)(?: \w+)? (?:takes?|took|needs?|runs for) @about(@time)|predict_fn (?:needs|takes) @about(@time)'}
  - {fact: payload, says: '(?:payloads?|requests?|inputs?|bod(?:y|ies))@near (?:is|are|of) @about(\d+(?:\.\d+)? ?[mg]i?b)\b|(\d+(?:\.\d+)? ?[mg]i?b) (?:payloads?|requests?|inputs?)'}
  - {fact: uneven_load, says: '(?:most|some|the others?|the rest|half)(?: of (?:them|the \w+))?(?: (?:@instance))? (?:get|gets|receive|see|sit|are|stay|remain) (?:almost )?(?:no (?:requests|traffic)|idle|nothing)', value: "true"}
  - {fact: running, says: '(?:running-req|running requests|batch size)@gap(?:max\w*|peak\w*|up to) (?:of |at |is )?(\d+)'}
  - {fact: model_loads, says: 'no models? (?:is |are )?(?:being |get )?(?:loaded|unloaded|evicted)', value: "0"}
  - {fact: cpu_limit, shows: '(?:--cpus[= ]|\bcpus: ?)["'']?(\d+(?:\.\d+)?)'}
  - {fact: cpu_limit, shows: 'cpuset(?:-cpus)?[=: ]+["'']?(\d[\d,-]*\d|\d)', list: true}
  - {fact: cpu_limit, says: '(?:--cpus[= ]|\bcpus: ?|cpu limit (?:of|is|to) |nproc@near(?:says|is|shows|reports) )["'']?(\d+(?:\.\d+)?)|limit(?:ed)? (?:of|to) (\d+) (?:v?cpus?|cores)'}
  - {fact: gpus, shows: '(?:cuda_visible_devices=|--gpus[= ]\W*device=)["'']?(\d(?:,\d)*)', list: true}
  - {fact: gpus, says: '(?<![\w.-])([1-9]) (?:nvidia )?gpus\b'}
  - {fact: shards, says: '(?:tensor[-_ ]parallel(?:ism|[-_ ]size|[-_ ]degree)?|num[-_]shard|\btp(?:[-_]size)?)(?: ?[=:] ?| (?:of |is )?)(\d\d?)\b(?![.,]\d| ?(?:x\b|times|%))'}
  - {fact: context, says: '--(?:max[-_]model[-_]len|context-length|ctx-size)[= ](\d{3,7})\b'}
  # Triton's config.pbtxt. TGI prints a `max_batch_size` too, with a comma after it.
  - {fact: server, shows: '^\s*(?:instance_group|dynamic_batching|max_batch_size:(?!.*,\s*$)|(?:platform|backend): ")', value: triton, unless: &not-triton 'num_batch_threads|batch_timeout_micros|trt_llm|batch_wait_timeout|max_batch_delay'}
  - {fact: workers, shows: 'instance_group[^\]]{0,200}?count ?: ?(\d+)'}
  - {fact: batch_size, shows: '^\s*max_batch_size ?: ?([1-9]\d*)'}
  - {fact: dynamic_batching, shows: '^\s*dynamic_batching\b', value: "true"}
  - {fact: dynamic_batching, shows: '^\s*max_batch_size ?: ?(?!.*,\s*$)(?:[2-9]|\d\d)', value: "false", unless: *not-triton}
  # The classes of SageMaker's SDK choose the image.
  - {fact: server, shows: 'get_huggingface_llm_image_uri\(\s*(?:backend=)?.huggingface-tei', value: tei}
  - {fact: server, shows: 'get_huggingface_llm_image_uri', value: tgi}
  - {fact: server, shows: '\b(?:huggingface|mxnet)model\(', value: mms}
  - {fact: server, shows: '\bpytorchmodel\(', value: torchserve}
  - {fact: server, shows: '\btensorflowmodel\(', value: tfserving}
  - {fact: server, shows: '\bsklearnmodel\(', value: sklearn}
  - {fact: server, shows: '\bxgboostmodel\(', value: xgboost}
  - {fact: server, says: 'mxnet endpoint|hugging ?face (?:inference )?toolkit', value: mms}
