-- Rows that the first release wrote, for the tables of ../store/released/0003.sql. Of its shipped
-- rules only three are kept. Never regenerate or edit it.
INSERT INTO settings VALUES ('shipped_rules', '6bbcbe4d1025ce6843631e358502d11716123e08c82ad32333ae8976517204f7');
INSERT INTO rules VALUES ('batch-one-refused', 'shipped', 0, '8e51a9ca119ee2dc29c710dd52a31ad49baad30672226eb05452890582a59dc9', '{"id":"batch-one-refused","cause":"batch-subdivisions-invalid","on":"message","pattern":"incorrect value (of )?batch ?= ?1\\b|You should set batch ?= ?64 subdivision|batch size should not be set to 1","when":"message.in_log or not (report.text matches \"(CUDA|cuDNN) Error\")","level":"diagnosis","status":"stable","refines":[],"follows":[],"asks":[],"summary":"The cfg that darknet read has `batch=1`, the setting for testing, which is too small to train with.","fix":[{"text":"","command":"","snippet":"","when":"","unless":"","use":"network-training-batch"}],"sources":["https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/detector.c#L91","https://github.com/hank-ai/darknet/blob/f684e1d75d4594298c8e73acc727ba6cf2e81c60/src-lib/detector.cpp#L267"],"examples":{"matches":[],"rejects":[]},"keywords":["batch size should not be set to 1","incorrect value ","you should set batch"]}', 'cause = "batch-subdivisions-invalid"
on = "message"
pattern = ''incorrect value (of )?batch ?= ?1\b|You should set batch ?= ?64 subdivision|batch size should not be set to 1''
# People try batch=1 against a CUDA error, and then quote both.
when = ''message.in_log or not (report.text matches "(CUDA|cuDNN) Error")''
summary = "The cfg that darknet read has `batch=1`, the setting for testing, which is too small to train with."
sources = [
  "https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/detector.c#L91",
  "https://github.com/hank-ai/darknet/blob/f684e1d75d4594298c8e73acc727ba6cf2e81c60/src-lib/detector.cpp#L267",
]

[[fix]]
use = "network-training-batch"

[examples]
matches = [{ text = " Error: You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64", fix_has = ["batch=64"] }, "* Error message:  batch size should not be set to 1 for training"]
rejects = ["mini_batch = 1, batch = 1, time_steps = 1, train = 0"]
');
INSERT INTO rules VALUES ('no-input-printed', 'shipped', 1, '700706821e5ec3879a68954a37780fa2e84937c9116477a64728fea112a6b591', '{"id":"no-input-printed","cause":"cfg-malformed","on":"message","pattern":"No input parameters supplied","when":"","level":"diagnosis","status":"stable","refines":[],"follows":["command-malformed"],"asks":[],"summary":"darknet found no usable `width`, `height` and `channels` in the cfg''s `[net]` section.","fix":[{"text":"Put these back under `[net]`, with your own size and no `#` before them. If more is missing, restore the section from the stock cfg.","command":"","snippet":"width=416\nheight=416\nchannels=3","when":"","unless":"","use":""}],"sources":["https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1230"],"examples":{"matches":[],"rejects":[]},"keywords":["no input parameters supplied"]}', 'cause = "cfg-malformed"
on = "message"
pattern = ''No input parameters supplied''
follows = ["command-malformed"]
summary = "darknet found no usable `width`, `height` and `channels` in the cfg''s `[net]` section."
sources = ["https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1230"]

[[fix]]
text = "Put these back under `[net]`, with your own size and no `#` before them. If more is missing, restore the section from the stock cfg."
snippet = """
width=416
height=416
channels=3"""

[examples]
matches = ["No input parameters supplied: Undefined error: 0"]
rejects = ["momentum: Using default ''0.900000''"]
');
INSERT INTO rules VALUES ('steps-refused', 'shipped', 1, '56c87197c1e4396514964b77ea9530a0b01e18e369f9e78a24b510fd9d963d91', '{"id":"steps-refused","cause":"cfg-malformed","on":"message","pattern":"STEPS policy must have steps and scales","when":"","level":"diagnosis","status":"stable","refines":[],"follows":[],"asks":[],"summary":"`policy=steps` needs both `steps=` and `scales=` under `[net]`, and darknet did not find them.","fix":[{"text":"Add both lines, with steps at 80% and 90% of your `max_batches`. For 6000:","command":"","snippet":"steps=4800,5400\nscales=.1,.1","when":"","unless":"","use":""}],"sources":["https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1254","https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/README.md?plain=1#L495"],"examples":{"matches":[],"rejects":[]},"keywords":["steps policy must have steps and scales"]}', 'cause = "cfg-malformed"
on = "message"
pattern = ''STEPS policy must have steps and scales''
summary = "`policy=steps` needs both `steps=` and `scales=` under `[net]`, and darknet did not find them."
sources = [
  "https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1254",
  "https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/README.md?plain=1#L495",
]

[[fix]]
text = "Add both lines, with steps at 80% and 90% of your `max_batches`. For 6000:"
snippet = """
steps=4800,5400
scales=.1,.1"""

[examples]
matches = ["STEPS policy must have steps and scales in cfg file: Success"]
rejects = ["policy: Using default ''constant''"]
');
INSERT INTO rules VALUES ('steps-refused', 'local', 1, '4b9c16229906bdd1704094a8502ea21dfa3cbc49483e8e1e6167f4b449a30fd1', '{"id":"steps-refused","cause":"cfg-malformed","on":"message","pattern":"STEPS policy must have steps and scales","when":"","level":"diagnosis","status":"stable","refines":[],"follows":[],"asks":[],"summary":"`policy=steps` needs both `steps=` and `scales=` under `[net]`, and darknet did not find them.","fix":[{"text":"Ask Support to add both lines, with steps at 80% and 90% of your `max_batches`. For 6000:","command":"","snippet":"steps=4800,5400\nscales=.1,.1","when":"","unless":"","use":""}],"sources":["https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1254","https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/README.md?plain=1#L495"],"examples":{"matches":[],"rejects":[]},"keywords":["steps policy must have steps and scales"]}', 'cause = "cfg-malformed"
on = "message"
pattern = ''STEPS policy must have steps and scales''
summary = "`policy=steps` needs both `steps=` and `scales=` under `[net]`, and darknet did not find them."
sources = [
  "https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1254",
  "https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/README.md?plain=1#L495",
]

[[fix]]
text = "Ask Support to add both lines, with steps at 80% and 90% of your `max_batches`. For 6000:"
snippet = """
steps=4800,5400
scales=.1,.1"""

[examples]
matches = ["STEPS policy must have steps and scales in cfg file: Success"]
rejects = ["policy: Using default ''constant''"]
');
INSERT INTO rules VALUES ('our-names', 'local', 1, '025e560382c84e8563c176fe947765d5e62f8e0d54713c6ea3454b1ec183d509', '{"id":"our-names","cause":"our-names","on":"finding","pattern":"names-count|nmaes-blank-line","when":"","level":"diagnosis","status":"stable","refines":["names-count-in-file"],"follows":[],"asks":[],"summary":"We count {{ match.names }} names{% if match.naems %} here{% endif %}.","fix":[{"text":"","command":"","snippet":"","when":"","unless":"","use":"network-training-batch"}],"sources":["https://example.org/names"],"examples":{"matches":[],"rejects":[]},"keywords":["ames-count","maes-blank-line"]}', 'cause = "our-names"
on = "finding"
pattern = "names-count|nmaes-blank-line"
refines = ["names-count-in-file"]
summary = "We count {{ match.names }} names{% if match.naems %} here{% endif %}."
sources = ["https://example.org/names"]
fix = [{ use = "network-training-batch" }]
[examples]
matches = [{ finding = "names-count", values = { names = "2" } }]
rejects = [{ finding = "list-empty" }]
');
INSERT INTO issues VALUES (1, 'local', 1, '2026-12-25', 'diagnosed', 'cfg-malformed', 'nobody', 'open', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'confirmed', 'cfg-malformed', 'no-input-printed', 0, 0, '2026-12-25 10:23:00.107277', '2026-12-25 10:23:00.107277', NULL, NULL, '1-no-input.log', NULL, '709226e502d91522e971d507ed4ae239f73fe1db567405764e60c1c2803a7dfd');
INSERT INTO issues VALUES (2, 'local', 2, '2026-12-25', 'diagnosed', NULL, 'maintainer', 'open', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'corrected', 'cfg-malformed', 'steps-refused', 0, 0, '2026-12-25 10:23:00.107372', '2026-12-25 10:23:00.107372', NULL, NULL, '2-steps.log', NULL, 'b9b1bf9cef5b1b817c78d8c87e841574e5da6e50ea7496fc1f721cfa04a00869');
INSERT INTO issues VALUES (3, 'local', 3, '2026-12-25', 'needs-info', NULL, 'maintainer', 'open', 'darknet-alexeyab', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, 0, '2026-12-25 10:23:00.107451', '2026-12-25 10:23:00.107451', NULL, NULL, '3-batch.log', NULL, '69ccf6f04dc3d6ba94146ff1b8cf396ba6d98b8c60df1bfc463ae820087a6c1c');
INSERT INTO issues VALUES (4, 'local', 4, '2026-12-25', 'diagnosed', 'image-not-loadable', 'nobody', 'open', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'image-not-loadable', 'doctor-images', 0, 0, '2026-12-25 10:23:00.107522', '2026-12-25 10:23:00.107522', NULL, NULL, '4-doctor.log', NULL, '972695b1598fdd7af5330eb98d1c988fadbec5e0c837ca3647089e038c611062');
INSERT INTO contents VALUES (1, '{"runs":[{"part":0,"command":null,"facts":{},"networks":[],"weights":null,"training":{"iterations":0,"first":null,"last":null,"diverged":null,"curve":[],"best_map":null,"last_map":null,"regions":0,"regions_with_objects":0,"last_region":null,"empty_region_nan":null,"real_region_nan":null},"messages":[{"kind":"error","text":"No input parameters supplied: File exists","evidence":{"source":"1-no-input.log","line":1,"text":"No input parameters supplied: File exists","origin":"log"},"order":1,"source":"darknet","detail":"No input parameters supplied","subject":null,"locations":[],"count":1,"asserted":true,"asides":[]}],"detections":0}],"facts":{},"title":"","intent":"unstated","sections":[],"findings":[],"unread":[],"images_read":[],"capped":[]}', '{"verdict":"diagnosed","report":{"runs":[],"facts":{},"title":"","intent":"unstated","sections":[],"findings":[],"unread":[],"images_read":[],"capped":[]},"environment":{"program":null,"os":null,"gpu":null,"compute_capability":null,"cuda_runtime":null,"cudnn":null,"opencv":null,"driver":null},"diagnoses":[{"cause":"cfg-malformed","title":"darknet cannot read the cfg","area":"network","rule":"no-input-printed","summary":"darknet found no usable `width`, `height` and `channels` in the cfg''s `[net]` section.","fix":[{"text":"Put these back under `[net]`, with your own size and no `#` before them. If more is missing, restore the section from the stock cfg.","command":"width=416\nheight=416\nchannels=3"}],"evidence":[{"source":"1-no-input.log","line":1,"text":"No input parameters supplied: File exists","origin":"log"}],"sources":["https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1230"]}],"possibilities":[],"notes":[],"previews":[],"checklist":[],"unexplained":[],"trials":[]}', '{"1-no-input.log":{"1":"No input parameters supplied: File exists"}}', '<!-- darknet-triage -->
### darknet cannot read the cfg

darknet found no usable `width`, `height` and `channels` in the cfg''s `[net]` section.

```
line 1: No input parameters supplied: File exists
```

1. Put these back under `[net]`, with your own size and no `#` before them. If more is missing, restore the section from the stock cfg.
    ```
    width=416
    height=416
    channels=3
    ```

<sub>Automatic answer from darknet-triage. Rule `no-input-printed`, [source 1](https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1230).</sub>
', '1951fe162f60 22928d299b4f 25174148d7db 37da801e796a 57edf870841c 946ec349f33b 97bd8cc812dd a7a064201eaf');
INSERT INTO contents VALUES (2, '{"runs":[{"part":0,"command":null,"facts":{},"networks":[],"weights":null,"training":{"iterations":0,"first":null,"last":null,"diverged":null,"curve":[],"best_map":null,"last_map":null,"regions":0,"regions_with_objects":0,"last_region":null,"empty_region_nan":null,"real_region_nan":null},"messages":[{"kind":"error","text":"STEPS policy must have steps and scales in cfg file","evidence":{"source":"2-steps.log","line":1,"text":"STEPS policy must have steps and scales in cfg file","origin":"log"},"order":1,"source":"darknet","detail":"STEPS policy must have steps and scales in cfg file","subject":null,"locations":[],"count":1,"asserted":true,"asides":[]}],"detections":0}],"facts":{},"title":"","intent":"unstated","sections":[],"findings":[],"unread":[],"images_read":[],"capped":[]}', '{"verdict":"diagnosed","report":{"runs":[],"facts":{},"title":"","intent":"unstated","sections":[],"findings":[],"unread":[],"images_read":[],"capped":[]},"environment":{"program":null,"os":null,"gpu":null,"compute_capability":null,"cuda_runtime":null,"cudnn":null,"opencv":null,"driver":null},"diagnoses":[{"cause":"cfg-malformed","title":"darknet cannot read the cfg","area":"network","rule":"steps-refused","summary":"`policy=steps` needs both `steps=` and `scales=` under `[net]`, and darknet did not find them.","fix":[{"text":"Ask Support to add both lines, with steps at 80% and 90% of your `max_batches`. For 6000:","command":"steps=4800,5400\nscales=.1,.1"}],"evidence":[{"source":"2-steps.log","line":1,"text":"STEPS policy must have steps and scales in cfg file","origin":"log"}],"sources":["https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1254","https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/README.md?plain=1#L495"]}],"possibilities":[],"notes":[],"previews":[],"checklist":[],"unexplained":[],"trials":[]}', '{"2-steps.log":{"1":"STEPS policy must have steps and scales in cfg file"}}', '<!-- darknet-triage -->
### darknet cannot read the cfg

`policy=steps` needs both `steps=` and `scales=` under `[net]`, and darknet did not find them.

```
line 1: STEPS policy must have steps and scales in cfg file
```

1. Ask Support to add both lines, with steps at 80% and 90% of your `max_batches`. For 6000:
    ```
    steps=4800,5400
    scales=.1,.1
    ```

<sub>Automatic answer from darknet-triage. Rule `steps-refused`, [source 1](https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/parser.c#L1254), [source 2](https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/README.md?plain=1#L495).</sub>
', '082aa9fb7124 25174148d7db 2cb2dc91cf39 37da801e796a 4f1f9776b266 6c26b69f19e5 794e1529a312 7a4b07fd1615 d0add5230cc4 f4855a489b0c fa3dfa3817ce');
INSERT INTO contents VALUES (3, '{"runs":[{"part":0,"command":null,"facts":{"program":{"value":"darknet-alexeyab","evidence":{"source":"3-batch.log","line":1,"text":"Error: You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64","origin":"inferred"}}},"networks":[],"weights":null,"training":{"iterations":0,"first":null,"last":null,"diverged":null,"curve":[],"best_map":null,"last_map":null,"regions":0,"regions_with_objects":0,"last_region":null,"empty_region_nan":null,"real_region_nan":null},"messages":[{"kind":"error","text":"Error: You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64","evidence":{"source":"3-batch.log","line":1,"text":"Error: You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64","origin":"log"},"order":1,"source":"darknet","detail":"You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64","subject":null,"locations":[],"count":1,"asserted":true,"asides":[]}],"detections":0}],"facts":{"program":{"value":"darknet-alexeyab","evidence":{"source":"3-batch.log","line":1,"text":"Error: You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64","origin":"inferred"}}},"title":"","intent":"unstated","sections":[],"findings":[],"unread":[],"images_read":[],"capped":[]}', '{"verdict":"needs-info","report":{"runs":[],"facts":{},"title":"","intent":"unstated","sections":[],"findings":[],"unread":[],"images_read":[],"capped":[]},"environment":{"program":"darknet-alexeyab","os":null,"gpu":null,"compute_capability":null,"cuda_runtime":null,"cudnn":null,"opencv":null,"driver":null},"diagnoses":[],"possibilities":[],"notes":[],"previews":[],"checklist":[{"id":"log","label":"The console output, as text","given":true,"value":"","command":null},{"id":"command","label":"The exact command you ran","given":false,"value":null,"command":null},{"id":"os","label":"Your operating system","given":false,"value":null,"command":"grep PRETTY_NAME /etc/os-release"}],"unexplained":[{"kind":"error","text":"Error: You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64","evidence":{"source":"3-batch.log","line":1,"text":"Error: You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64","origin":"log"},"order":1,"source":"darknet","detail":"You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64","subject":null,"locations":[],"count":1,"asserted":true,"asides":[]}],"trials":[]}', '{"3-batch.log":{"1":" Error: You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64"}}', '<!-- darknet-triage -->
### A few more details are needed

No rule explains this error yet:

```
line 1: Error: You set incorrect value batch=1 for Training! You should set batch=64 subdivision=64
```

**Please add, by editing your post or in a comment:**

- [x] The console output, as text
- [ ] The exact command you ran
- [ ] Your operating system: `grep PRETTY_NAME /etc/os-release`

<sub>Automatic answer from darknet-triage.</sub>
', '1cbf4f40a815 2371bbf7a3d1 25174148d7db 302af30327b8 4390dfdbc39d 8aef0cf4bb99 8cafe5fc46ad 9edce5cae8ad a7a064201eaf c29284fc55a2 c43bddfc6b9a cf4e40511cbf e4de15b6d53f e87203e19426');
INSERT INTO contents VALUES (4, '{"runs":[],"facts":{"doctor":{"value":"0.1.0","evidence":{"source":"triage doctor","line":null,"text":"0.1.0","origin":"probe"}}},"title":"","intent":"unstated","sections":[],"findings":[{"check":"names-count","evidence":[{"source":"obj.names","line":null,"text":"2 names","origin":"probe"}],"values":{"file":"obj.names","names":"2","classes":"3"},"count":1},{"check":"image-not-loadable","evidence":[{"source":"train.txt","line":1,"text":"a.jpg","origin":"log"}],"values":{"missing":"1,200","total":"4,000"},"count":1200}],"unread":[],"images_read":[],"capped":[]}', '{"verdict":"diagnosed","report":{"runs":[],"facts":{},"title":"","intent":"unstated","sections":[],"findings":[],"unread":[],"images_read":[],"capped":[]},"environment":{"program":null,"os":null,"gpu":null,"compute_capability":null,"cuda_runtime":null,"cudnn":null,"opencv":null,"driver":null},"diagnoses":[{"cause":"image-not-loadable","title":"An image is missing or unreadable","area":"data","rule":"doctor-images","summary":"The lists name 4,000 images, and not every line gives darknet a sound one. Missing images: 1,200.","fix":[{"text":"Correct the missing images'' paths, or take them off the list. A relative path starts from the folder that you run darknet in; letter case counts, and `\\` is not a separator here.","command":null}],"evidence":[{"source":"train.txt","line":1,"text":"a.jpg","origin":"log"}],"sources":["https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/image.c#L1501","https://github.com/pjreddie/darknet/blob/f6afaabcdf85f77e7aff2ec55c020c0e297c77f9/src/image.c#L1297"]},{"cause":"our-names","title":"Our names","area":"other","rule":"our-names","summary":"We count 2 names.","fix":[{"text":"Under `[net]` in the cfg that your command names, set these, and put `#` before any other `batch=` or `subdivisions=` line: darknet takes the first.","command":"batch=64\nsubdivisions=16"},{"text":"If the GPU then runs out of memory, raise `subdivisions` to 32 or 64 and leave `batch` as it is.","command":null}],"evidence":[{"source":"obj.names","line":null,"text":"2 names","origin":"probe"}],"sources":["https://example.org/names"]}],"possibilities":[],"notes":[],"previews":[],"checklist":[],"unexplained":[],"trials":[]}', '{"4-doctor.log":{"1":"doctor version \"0.1.0\"","2":"doctor found \"names-count\" 1 file=\"obj.names\" names=\"2\" classes=\"3\"","3":"  doctor at \"obj.names\" 0 \"2 names\"","4":"doctor found \"image-not-loadable\" 1200 missing=\"1,200\" total=\"4,000\"","5":"  doctor at \"train.txt\" 1 \"a.jpg\""},"train.txt":{"1":"a.jpg"}}', '<!-- darknet-triage -->
### An image is missing or unreadable

The lists name 4,000 images, and not every line gives darknet a sound one. Missing images: 1,200.

```
train.txt:1: a.jpg
```

1. Correct the missing images'' paths, or take them off the list. A relative path starts from the folder that you run darknet in; letter case counts, and `\` is not a separator here.

<details><summary>Also: Our names</summary>

We count 2 names.

```
obj.names: 2 names
```

1. Under `[net]` in the cfg that your command names, set these, and put `#` before any other `batch=` or `subdivisions=` line: darknet takes the first.
    ```
    batch=64
    subdivisions=16
    ```
2. If the GPU then runs out of memory, raise `subdivisions` to 32 or 64 and leave `batch` as it is.

</details>

<sub>Automatic answer from darknet-triage. Rule `doctor-images`, [source 1](https://github.com/AlexeyAB/darknet/blob/59596d7880f6504768df41d6daa586f5cb2b932f/src/image.c#L1501), [source 2](https://github.com/pjreddie/darknet/blob/f6afaabcdf85f77e7aff2ec55c020c0e297c77f9/src/image.c#L1297).</sub>
', '0cd33d396c63 0fc677eb8bfd 182b1f5cb404 25174148d7db 287e1c13ac08 302af30327b8 3669133c1d7f 37da801e796a 43582457f24d 48454b288014 54a386ce92b6 5fc8d1e16436 6c26b69f19e5 716bd70ea124 742cd5bc7714 7c8722bbc653 7ea462858a38 83c0e7b67381 8a4347b62ab6 a4da319cf1b8 a7a064201eaf bea52151118c c372cad54099 d73895a9c7b3 dbd4d42eedca de6700428596 eabd4c6505bf f76aa124bd11 fd71078148cb');
INSERT INTO hits VALUES (1, 'no-input-printed', 'diagnosis', 'cfg-malformed', '2026-12-25');
INSERT INTO hits VALUES (2, 'steps-refused', 'diagnosis', 'cfg-malformed', '2026-12-25');
INSERT INTO hits VALUES (4, 'doctor-images', 'diagnosis', 'image-not-loadable', '2026-12-25');
INSERT INTO hits VALUES (4, 'our-names', 'diagnosis', 'our-names', '2026-12-25');
INSERT INTO feedback VALUES (1, 'maintainer', 'cause', 'cfg-malformed', 'no-input-printed', 1, '2026-12-25 10:23:00.213068');
INSERT INTO feedback VALUES (2, 'maintainer', 'wrong', NULL, 'steps-refused', 0, '2026-12-25 10:23:00.218829');
