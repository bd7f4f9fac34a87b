PRAGMA application_id = 1128415570;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE blocks (
        id INTEGER PRIMARY KEY, stage INTEGER NOT NULL, round INTEGER NOT NULL, game TEXT NOT NULL,
        first_game INTEGER NOT NULL, stride INTEGER NOT NULL, games INTEGER NOT NULL, outcomes BLOB NOT NULL
    );
INSERT INTO "blocks" VALUES(1,1,1,'four-armies',1,4,2,X'000002000000010001000000010001000000000002000000');
INSERT INTO "blocks" VALUES(2,1,1,'reinforcements',3,4,2,X'000002000000010001000000010001000000000002000000');
INSERT INTO "blocks" VALUES(3,2,2,'four-armies',5,4,2,X'020002000100010001000000010001000000020002000100');
INSERT INTO "blocks" VALUES(4,2,2,'reinforcements',7,4,2,X'020002000100010001000000010001000000020002000000');
CREATE TABLE entrants (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, games TEXT NOT NULL, identity TEXT NOT NULL
    );
INSERT INTO "entrants" VALUES(0,'random','["four-armies","reinforcements"]','{"code":"8fb836a233068d8b","class":"arena_bots.uniform:Uniform","command":[],"settings":{}}');
INSERT INTO "entrants" VALUES(1,'tactician','["four-armies","reinforcements"]','{"code":"8fb836a233068d8b","class":"arena_bots.tactician:Tactician","command":[],"settings":{}}');
INSERT INTO "entrants" VALUES(2,'moody','["four-armies","reinforcements"]','{"code":"cea8db3dbd067618","class":"","command":[],"settings":{}}');
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('terms','{"format": "swiss", "players": 2, "deals": 1, "rounds": 2, "seed": 7, "limits": {"move_seconds": 1.0, "start_seconds": 20.0, "memory_mb": 1024}, "games": {"four-armies": {"rules_version": 1, "options": {"damage": "die", "suits": "draft", "max_rounds": 200}}, "reinforcements": {"rules_version": 1, "options": {"max_turns": 400}}}}');
INSERT INTO "facts" VALUES('planned','8');
INSERT INTO "facts" VALUES('arena','"0.1.0"');
INSERT INTO "facts" VALUES('played','8');
INSERT INTO "facts" VALUES('seconds','0.6053162919997703');
INSERT INTO "facts" VALUES('ratings','{"block": 4, "ratings": {"overall": {"random": [17.091280177481664, 33.731140396098105], "tactician": [35.84643906081661, 23.54296676993075], "moody": [19.57867189633791, 35.19096528018847]}, "four-armies": {"random": [18.770919302444, 42.54581537657411], "tactician": [34.11231441125676, 31.94767995736397], "moody": [20.4815284285268, 43.55767359895969]}, "reinforcements": {"random": [18.770919302444, 42.54581537657411], "tactician": [34.11231441125676, 31.94767995736397], "moody": [20.4815284285268, 43.55767359895969]}}}');
INSERT INTO "facts" VALUES('finished','true');
INSERT INTO "facts" VALUES('ending','""');
CREATE TABLE games (
        id INTEGER PRIMARY KEY, game TEXT NOT NULL, round INTEGER NOT NULL, deal INTEGER NOT NULL,
        seats TEXT NOT NULL, ranks TEXT NOT NULL, ending TEXT NOT NULL, seed BLOB NOT NULL,
        moves BLOB NOT NULL, figures TEXT NOT NULL, faults TEXT NOT NULL
    );
INSERT INTO "games" VALUES(1,'four-armies',1,1,'["random","tactician"]','[2,1]','won',X'6756246A35E7EBE65A2CE5EB2948E761',X'03000000000130026D010902710103020901270204012E026A0108026C0104020901280202012F026E0104026D010902050132020101320273010A0269010A0206013102060130026E010802700107020901310209030A0130026E01070271010A0209012F0204012D0269010B02710107020A0130020A012D026B010B0272010B020A012E020A012B0272010B0270010B020A012E020A0132026F010B02710108020B0129020B030A012E0273010C0273010A02','{"rounds":22,"battles":43,"suits":["clubs","hearts"]}','[]');
INSERT INTO "games" VALUES(2,'four-armies',1,1,'["tactician","random"]','[1,2]','won',X'6756246A35E7EBE65A2CE5EB2948E761',X'030002001A012B0270012402670122021D01290224012A026E012002710121021D0130021D012F0270011F027001260223012F022501320271011B0268011E02260130021F0132026F012102710125021C013002250130026F0124027001220224012E022401280270012302710123022601320226013202','{"rounds":15,"battles":29,"suits":["clubs","diamonds"]}','[]');
INSERT INTO "games" VALUES(3,'reinforcements',1,1,'["random","tactician"]','[2,1]','won',X'81C0C1F1E3E99590CB1F243AA3B494BA',X'000000080004800200018006A81100192413002220160021201C04260035803A00A0842584252415882BA8160013801BA01B8011','{"turns":16,"attacks":11,"ties":6,"reveals":2,"totems":0}','[]');
INSERT INTO "games" VALUES(4,'reinforcements',1,1,'["tactician","random"]','[1,2]','won',X'81C0C1F1E3E99590CB1F243AA3B494BA',X'00088001000480028006000E201C001920130416201C8415A01B','{"turns":7,"attacks":7,"ties":3,"reveals":0,"totems":0}','[]');
INSERT INTO "games" VALUES(5,'four-armies',2,1,'["moody","tactician"]','[2,1]','forfeit',X'08C55C47C98AAE0228A794ACACD2DA1F',X'020003006301270229011C022A0122025A012B025F0132023301220229011E0261012E0263012E022F0121022B011F0260013302620128022B011E022B0121025D012F025F0132022C0121023101250266013202630132022F011D022B01210264012D02630131022C011E0231012002630132026501300231011E02310124026501320264013202300126022B01260265013102650130022F0126022F01','{"rounds":20,"battles":38,"suits":["diamonds","clubs"]}','[[0,"crash","Traceback (most recent call last):\n  File \"moody.py\", line 7, in choose\n    print(''hm''); assert self.rng.random() > 0.02\n                        ^^^^^^^^^^^^^^^^^^^^^^^^\nAssertionError","hm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm"]]');
INSERT INTO "games" VALUES(6,'four-armies',2,1,'["tactician","moody"]','[1,2]','forfeit',X'08C55C47C98AAE0228A794ACACD2DA1F',X'0300010069010F020D012E021601290271011102710112021801320214012F026C010E026A01','{"rounds":5,"battles":8,"suits":["clubs","spades"]}','[[1,"crash","Traceback (most recent call last):\n  File \"moody.py\", line 7, in choose\n    print(''hm''); assert self.rng.random() > 0.02\n                        ^^^^^^^^^^^^^^^^^^^^^^^^\nAssertionError","hm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm\nhm"]]');
INSERT INTO "games" VALUES(7,'reinforcements',2,1,'["moody","tactician"]','[2,1]','forfeit',X'F70AAEB74FF87C5FAC1207A477D6B9C8',X'','{"turns":0,"attacks":0,"ties":0,"reveals":0,"totems":0}','[[0,"crash","Traceback (most recent call last):\n  File \"moody.py\", line 7, in choose\n    print(''hm''); assert self.rng.random() > 0.02\n                        ^^^^^^^^^^^^^^^^^^^^^^^^\nAssertionError",""]]');
INSERT INTO "games" VALUES(8,'reinforcements',2,1,'["tactician","moody"]','[1,2]','won',X'F70AAEB74FF87C5FAC1207A477D6B9C8',X'800D80010004800280058000201E00378031003A803C0033002B8417802A405000A02018','{"turns":7,"attacks":3,"ties":0,"reveals":1,"totems":0}','[]');
CREATE TABLE reports (
        entrant INTEGER NOT NULL, game TEXT NOT NULL, decisions INTEGER NOT NULL, seconds REAL NOT NULL,
        slowest REAL NOT NULL, start_seconds REAL NOT NULL, peak_mb REAL NOT NULL, log TEXT NOT NULL,
        PRIMARY KEY (entrant, game)
    );
INSERT INTO "reports" VALUES(0,'four-armies',74,0.003772173,3.55430000000000329007e-04,5.98454599999999857506e-03,17.94921875,'');
INSERT INTO "reports" VALUES(1,'four-armies',126,1.04206516000000012911e-01,6.51657900000000150919e-03,1.56176140000000018837e-02,18.36328125,'');
INSERT INTO "reports" VALUES(0,'reinforcements',19,2.00054299999999959241e-03,3.69460999999999747944e-04,0.003229648,17.94921875,'');
INSERT INTO "reports" VALUES(1,'reinforcements',28,1.11851440000000027646e-02,1.90120600000000077034e-03,0.007236244,17.94921875,'');
INSERT INTO "reports" VALUES(2,'four-armies',48,2.79349000000000090293e-03,2.92635999999999764364e-04,3.61202700000000029301e-03,17.8046875,'hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
');
INSERT INTO "reports" VALUES(2,'reinforcements',10,5.06829000000000307046e-04,1.61431000000000074434e-04,0.00203154,17.90625,'hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
hm
');
CREATE TABLE stages (
        id INTEGER PRIMARY KEY, round INTEGER NOT NULL, first_game INTEGER NOT NULL, games INTEGER NOT NULL,
        first_deal INTEGER NOT NULL, last_deal INTEGER NOT NULL, block_size INTEGER NOT NULL,
        meetings TEXT NOT NULL, tables TEXT NOT NULL
    );
INSERT INTO "stages" VALUES(1,1,1,4,1,1,250,'[["random","tactician"],["moody"]]','[["four-armies",["random","tactician"]],["reinforcements",["random","tactician"]]]');
INSERT INTO "stages" VALUES(2,2,5,4,1,1,250,'[["tactician","moody"],["random"]]','[["four-armies",["moody","tactician"]],["reinforcements",["moody","tactician"]]]');
COMMIT;
