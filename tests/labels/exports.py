"""Tables as catalogues, spreadsheets, databases and labelling tools write them.

Each says that a.jpg shows a boat and the sea, b.jpg the sea, and c.jpg a horse.
"""

RIGHT = {"a.jpg": ["boat", "sea"], "b.jpg": ["sea"], "c.jpg": ["horse"]}


def rows(header, a, b, c, delimiter=","):
    lines = [f"{name}{delimiter}{cells}" for name, cells in zip(RIGHT, (a, b, c), strict=True)]
    return "\n".join([header, *lines] if header else lines) + "\n"


def tags(a, b="sea", c="horse"):
    return rows("image\ttags", a, b, c, "\t")


def ticks(yes, no):
    cells = ("1,1,0", "0,1,0", "0,0,1")
    marks = {"1": yes, "0": no, ",": ","}
    return rows("image,boat,sea,horse", *("".join(map(marks.get, row)) for row in cells))


def named(pattern):
    return "image,tags\n" + "".join(
        f"{pattern.format(name)},{'; '.join(words)}\n" for name, words in RIGHT.items()
    )


def beside_ticks(title, *cells):
    marks = ("1,1,0", "0,1,0", "0,0,1")
    return rows(f"image,{title},boat,sea,horse", *map(",".join, zip(cells, marks, strict=True)))


CAPTIONS = ("A boat at anchor", "The sea from the pier", "A horse in the yard")
LISTS = ("boat; sea", "sea", "horse")

CLEAR = {
    # What separates the tags
    "ideographic commas": tags("boat、sea"),
    "full-width commas": tags("boat，sea"),
    "full-width semicolons": tags("boat；sea"),
    "Arabic commas": tags("boat، sea"),
    "spaced slashes": tags("boat / sea"),
    "bullets": tags("boat • sea"),
    "hashtags": tags("#boat #sea", "#sea", "#horse"),
    "trailing separators": tags("boat; sea;", "sea;", "horse;"),
    "enclosing bars": tags("|boat|sea|", "|sea|", "|horse|"),
    "a trailing comma": tags("boat, sea,", "sea,", "horse,"),
    "line breaks": tags('"boat\nsea"'),
    "trees": tags("Things|boat; Nature|sea", "Nature|sea", "Nature|Animals|horse"),
    "trees with arrows": tags("Things > boat; Nature > sea", "Nature > sea", "Animals > horse"),
    "quoted words": tags("'boat', 'sea'", "'sea'", "'horse'"),
    "parentheses": tags("(boat, sea)", "(sea)", "(horse)"),
    "angle brackets": tags("<boat><sea>", "<sea>", "<horse>"),
    "a web page's breaks": tags("boat<br>sea"),
    "SharePoint": tags("boat;#sea"),
    "a closing full stop": tags("boat; sea."),
    "Lightroom's keyword panel": tags("boat < Things, sea < Nature", "sea < Nature"),
    "ditto": "image,tag\nb.jpg,sea\na.jpg,ditto\na.jpg,boat\nc.jpg,horse\n",
    "whole lines in quotes": '"image,tags"\n"a.jpg,""boat, sea"""\nb.jpg,sea\nc.jpg,horse\n',
    # Programs' lists
    "PostgreSQL": tags("{boat,sea}", "{sea,NULL}", '{"horse"}'),
    "Python's sets": tags("{'boat', 'sea'}", "{'sea'}", "{'horse'}"),
    "Python's tuples": tags("('boat', 'sea')", "('sea',)", "('horse',)"),
    "R": tags('c("boat", "sea")'),
    "Spark": tags("[boat, sea]", "[sea]", "[horse]"),
    "an object of flags": tags('{"boat": true, "sea": true}', "{'sea': 1}", '{"horse": 2}'),
    "confident scores": tags("boat (0.98), sea (0.71)", "sea (0.90)", "horse (1.0)"),
    "Rekognition": tags(
        '[{"Name": "boat", "Confidence": 99.1}, {"Name": "sea", "Confidence": 87.5}]',
        '[{"Name": "sea", "Confidence": 70.2}]',
        '[{"Name": "horse", "Confidence": 98.0}]',
    ),
    # Catalogues and photo managers
    "DSpace": rows(
        "filename,dc.title,dc.subject[en],dc.date.issued",
        *("Harbour,boat||sea,1952", "Waves,sea,1953", "Farm,horse,1960"),
    ),
    "Omeka": "Item Id,Dublin Core:Title,Dublin Core:Subject,public,file\n"
    "1,Harbour,boat^^sea,1,https://example.org/files/a.jpg\n"
    "2,Waves,sea,1,https://example.org/files/b.jpg\n3,Farm,horse,0,https://example.org/c.jpg\n",
    "a museum": "Accession No.,Title,Date,Is Highlight,Is Public Domain,Subject Terms,Image File\n"
    "1952.1,Harbour,ca. 1900,False,True,boat|sea,a.jpg\n1952.2,Waves,1910,True,True,sea,b.jpg\n"
    "1960.7,Farm,n.d.,False,False,horse,c.jpg\n",
    "a caption called subject": rows(
        "file,Subject,Keywords", *map(",".join, zip(CAPTIONS, LISTS, strict=True))
    ),
    "a colour label": rows(
        "File Name,Rating,Label,Keywords", '5,Red,"boat, sea"', "0,,sea", "1,Green,horse"
    ),
    "a hint in the title": rows(
        "File,Place,Keywords (separate with ;)", "Oslo,boat; sea", "Oslo,sea", "Voss,horse"
    ),
    "German": rows(
        "Datei;Ort;Schlagwörter;Gescannt", "Kiel;boat, sea;ja", "Kiel;sea;nein", "Ulm;horse;ja", ";"
    ),
    "an unknown title beside dates and captions": rows(
        "bilde,tatt,tekst,motiv,nr",
        *(f"0{n}.05.1952,{CAPTIONS[n]},{LISTS[n]},NF.0123{n}" for n in range(3)),
    ),
    "FileMaker": rows("", '"boat\vsea"', '"sea"', '"horse"').replace("\n", "\r"),
    "several files to a record": 'files,keywords\n"a.jpg; b.jpg",sea\na.jpg,boat\nc.jpg,horse\n',
    "a row for each word": 'keyword,photos\nsea,"a.jpg, b.jpg"\nboat,a.jpg\nhorse,c.jpg\n',
    "exiftool": rows(
        "SourceFile,Keywords,Label,Rating,Subject,XPKeywords",
        *('"boat, sea",Red,3,"boat, sea",boat;sea', ",,,sea,", ",,,,horse"),
    ),
    "exiftool's groups and trees": rows(
        "SourceFile,XMP:Subject,XMP:HierarchicalSubject",
        '"Things, boat, Nature, sea","Things|boat, Nature|sea"',
        '"Nature, sea","Nature|sea, darktable|format|jpg"',
        "horse,",
    ),
    "exiftool on digiKam's photos": rows(
        "SourceFile,TagsList", '"Things/boat, Nature/sea"', "Nature/sea", "Animals/horse"
    ),
    # Databases
    "psql": " image |   tags\n-------+----------\n a.jpg | boat, sea\n b.jpg | sea\n"
    " c.jpg | horse\n(3 rows)\n",
    "MySQL": "+-------+------+\n| image | tag  |\n+-------+------+\n| a.jpg | boat |\n"
    "| a.jpg | sea  |\n| b.jpg | sea  |\n| c.jpg | horse |\n+-------+------+\n",
    "nulls": rows("image,tag1,tag2", "boat,sea", "sea,NULL", r"horse,\N"),
    "a join": "photo_id,path,tag_id,tag\n1,a.jpg,7,boat\n1,a.jpg,8,sea\n2,b.jpg,8,sea\n"
    "3,c.jpg,9,horse\n",
    "copied from a chat": f"```csv\n{named('{}')}```\n",
    "DOS's end of file": tags("boat; sea") + "\x1a",
    # How images are named
    "addresses": named("https://example.org/my%20photos/{}?w=200"),
    "file addresses": named("file:///C:/Users/me/{}"),
    "Airtable": named("{0} (https://example.org/x1/y2)"),
    "a formula": named('"=HYPERLINK(""{}"",""open"")"'),
    # Labelling tools
    "Label Studio's CSV": "annotation_id,annotator,choice,created_at,id,image,lead_time\n"
    '1,1,"{""choices"":[""boat"",""sea""]}",2024-05-01T10:00:00Z,1,/data/upload/1/0a1b2c3d-a.jpg,2.5\n'
    "2,1,sea,2024-05-01T10:00:05Z,2,/data/upload/1/1a1b2c3d-b.jpg,1.5\n"
    "3,1,horse,2024-05-01T10:00:09Z,3,/data/upload/1/2a1b2c3d-c.jpg,3.1\n",
    "boxes": "filename,width,class,xmin,ymin,difficult,truncated\na.jpg,64,boat,1,2,0,1\n"
    "a.jpg,64,boat,9,9,1,0\na.jpg,64,sea,0,0,0,0\nb.jpg,64,sea,0,1,0,0\nc.jpg,64,horse,1,1,0,0\n",
    "VIA": 'filename,region_id,region_attributes\na.jpg,0,"{""name"":""boat""}"\n'
    'a.jpg,1,"{""name"":""sea""}"\nb.jpg,0,"{""name"":""sea""}"\nc.jpg,0,"{""name"":""horse""}"\n',
    "a class's number and name": "image,label,label_name\na.jpg,0,boat\na.jpg,5,sea\nb.jpg,5,sea\n"
    "c.jpg,2,horse\n",
    "fastai": rows("fname,labels,is_valid", "boat;sea,True", "sea,False", "horse,False"),
    "verdicts": "image,label,correct\na.jpg,boat,yes\na.jpg,sea,yes\nb.jpg,boat,no\nb.jpg,sea,yes\n"
    "c.jpg,horse,yes\nc.jpg,sea,\n",
    "melted ticks": "image,variable,value\na.jpg,boat,1\na.jpg,sea,1\nb.jpg,boat,0\nb.jpg,sea,1\n"
    "c.jpg,horse,1\n",
    "a count for each row": "image,tag,count\na.jpg,boat,12\na.jpg,sea,1\nb.jpg,boat,0\n"
    "b.jpg,sea,1\nc.jpg,horse,2\n",
    # No header
    "AutoML": "TRAIN,gs://b/a.jpg,boat,sea\nTEST,gs://b/b.jpg,sea\nUNASSIGNED,gs://b/c.jpg,horse\n",
    "no header, and dates": rows("", "1952-05-01,boat; sea", "1952-06-01,sea", "1960-01-31,horse"),
    "no header, and captions": rows("", *map(",".join, zip(CAPTIONS, LISTS, strict=True))),
    # Ticks
    "German ticks": ticks("WAHR", "FALSCH"),
    "French ticks": ticks("oui", "non"),
    "PostgreSQL's ticks": ticks("t", "f"),
    "Access's ticks": ticks("-1", "0"),
    "Airtable's ticks": ticks("checked", ""),
    "check marks and x": ticks("✓", "x"),
    "emoji": ticks("✅", "❌"),
    "crosses alone": ticks("✗", ""),
    "ballot boxes": ticks("☑", "☐"),
    "R's NA": ticks("1", "NA"),
    "a form's ticks": rows("image,boat,sea,horse", "boat,sea,", ",sea,", ",,horse"),
    "ticks and totals": ticks("1", "0") + "Total,1,2,1\n",
    "ticks and a photographer": beside_ticks("Photographer", "Ann", "Ann", "Bo"),
    "ticks and an unknown column": beside_ticks("Hvem", "Ann", "Ann", "Bo"),
    "ticks and captions": beside_ticks("tekst", *CAPTIONS),
    "ticks and years": beside_ticks("år", "1952", "1953", "1960"),
    "ticks and row numbers": beside_ticks("id", "0", "1", "2"),
    "ticks and housekeeping": beside_ticks("Reviewed", "1", "1", "0"),
    "two rows of titles": rows("image,Coast,,Farm\n,boat,sea,horse", "1,1,0", "0,1,0", "0,0,1"),
    "ticks and remarks": beside_ticks("Remarks", "checked", "checked", ""),
    "ticks and a total": beside_ticks("Total", "2", "1", "1"),
    "R's row names": ticks("1", "0").removeprefix("image,"),
    "a row of dashes": ticks("1", "0").replace("\n", "\n,-,-,-\n", 1),
    "ticks on their side": "word,a.jpg,b.jpg,c.jpg\nboat,1,0,0\nsea,1,1,0\nhorse,0,0,1\n",
}
CLEAR = {f"{name}.csv": text for name, text in CLEAR.items()} | {
    "a list.txt": rows("", "boat, sea", "sea", "horse", ": "),
    "a list with spaces.txt": rows("", "boat;sea", "sea", "horse", " "),
    "Markdown.md": "| photo | tags |\n| :-- | --- |\n| a.jpg | boat, sea |\n| b.jpg | sea |\n"
    "| c.jpg | horse |\n",
    "by image.json": '{"a.jpg": ["boat", "sea"], "b.jpg": ["sea"], "c.jpg": "horse"}',
    "records by image.json": '{"a.jpg": {"tags": ["boat", "sea"], "rating": 3},\n'
    '"b.jpg": {"tags": ["sea"]}, "c.jpg": {"tags": ["horse"]}}',
    "wrapped.json": '{"version": 1, "photos": [{"file": "a.jpg", "tags": ["boat", "sea"]},\n'
    '{"file": "b.jpg", "tags": ["sea"]}, {"file": "c.jpg", "tags": ["horse"]}]}',
    "exiftool.json": '[{"SourceFile": "./a.jpg", "Subject": ["boat", "sea"]},\n'
    '{"SourceFile": "./b.jpg", "Subject": "sea"}, {"SourceFile": "./c.jpg", "Keywords": "horse"}]',
    "Label Studio's JSON-MIN.json": '[{"image": "/data/upload/1/0a1b2c3d-a.jpg", "id": 1, "label": '
    '[{"x": 1.5, "rectanglelabels": ["boat"]}, {"x": 2.5, "rectanglelabels": ["sea"]}]},\n'
    '{"image": "b.jpg", "id": 2, "label": [{"polygonlabels": ["sea"]}]},\n'
    '{"image": "c.jpg", "id": 3, "label": {"choices": ["horse"]}}]',
    "Prodigy.jsonl": "".join(
        f'{{"image": "{name}.jpg", "label": "{word}", "answer": "{answer}"}}\n'
        for name, word, answer in map(
            str.split,
            ("a boat accept", "a sea accept", "b sea accept", "b boat reject", "c horse accept"),
        )
    ),
}

HALF, ALL_TICKS = {"min_score": 0.5}, {"label_columns": ["boat..horse"]}
AMBIGUOUS = {
    "ticks beside a subject": (beside_ticks("subject", "Trip", "Trip", "Farm"), ALL_TICKS),
    "ticks beside lists": (beside_ticks("folk", "Ann; Bo", "Ann", "Bo"), ALL_TICKS),
    "a category and tags": (
        rows("image,category,tags", "Trip,boat; sea", "Trip,sea", "Farm,horse"),
        {"label_columns": ["tags"]},
    ),
    "no header, names and lists": (
        rows("", "Ann,boat; sea", "Ann,sea", "Bo,horse"),
        {"label_columns": ["3"]},
    ),
    "no header, and ratings": (
        rows("", "boat; sea,5", "sea,3", "horse,4"),
        {"label_columns": ["2"]},
    ),
    "an unknown verdict": (
        "image,label,ok\na.jpg,boat,1\na.jpg,sea,0\nb.jpg,sea,1\nc.jpg,horse,1\n",
        {"label_columns": ["label"]},
    ),
    "bare slashes": (tags("boat/sea", "sea/sea"), {"separator": "/"}),
    "pluses": (tags("boat + sea", "sea + sea"), {"separator": "+"}),
    "trees between commas": (
        tags("Things|boat, Nature|sea", "Nature|sea", "Animals|horse"),
        {"separator": ","},
    ),
    "a score for each word": (
        rows("image,boat,sea,horse", "0.9,0.8,0.1", "0.2,1,0", "0.01,0.3,0.7"),
        HALF,
    ),
    "counts": (rows("image,boat,sea,horse", "3,1,0", "0,1,0", "0,0,2"), {"min_score": 1}),
    "an object of scores": (
        tags('{"boat": 0.9, "sea": 0.8}', '{"boat": 0.1, "sea": 0.7}', '{"horse": 0.6}'),
        HALF,
    ),
    "scores after tags": (tags("boat:0.9;sea:0.8", "sea:0.7;boat:0.2", "horse:0.6"), HALF),
    "a score for each row": (
        "image,label,score\na.jpg,boat,91\na.jpg,sea,80\nb.jpg,sea,75\nb.jpg,boat,12\nc.jpg,horse,66",
        {"min_score": 50},
    ),
    "the top two": (
        rows(
            "image,label1,prob1,label2,prob2",
            *("boat,0.9,sea,0.8", "sea,0.7,boat,0.1", "horse,0.6,sea,0.2"),
        ),
        HALF,
    ),
}
"""With the options that settle them."""

NO_TAGS = {
    "ticks without a header": (rows("", "1,1,0", "0,1,0", "0,0,1"), "no header to say which word"),
    "crosses without a header": (rows("", "x,x,", ",x,", ",,x"), "no header to say which word"),
    "captions": (rows("image,caption", *CAPTIONS), "holds captions"),
    "short captions": (rows("image,Caption", "Harbour", "Waves", "Farm"), "no column that looks"),
    "captions under another title": (rows("image,tekst", *CAPTIONS), "holds captions"),
    "captions called subject": (rows("image,subject", *CAPTIONS), "holds captions"),
    "captions without a header": (rows("", *CAPTIONS), "holds captions"),
    "captions in German": (
        rows("Datei,Inhalt", "Ein Boot vor Anker", "Das Meer bei Kiel", "Ein altes Pferd."),
        "holds captions",
    ),
    "dates": (rows("image,when", "2019-05-01", "3 May 2019", "01/06/2019"), "holds dates"),
    "dates without a header": (rows("", *["2019:05:01 10:00:00"] * 3), "holds dates"),
    "captions in lower case": (
        rows("image,inhoud", "twee boten varen", "golven breken wild", "paard eet gras"),
        "holds captions",
    ),
    "vague dates": (rows("image,when", "ca. 1950", "1950s", "1900-1910"), "no column that looks"),
    "coordinates": (rows("image,gps", *['"59.91, 10.75"'] * 3), "holds measures"),
    "yes or no to no word": (rows("image,label", "1", "0", "1"), "not to which word"),
    "sizes": (rows("image,bytes", "52311", "48100", "61000"), "holds numbers"),
    "accession numbers": (rows("image,inv", "NF.1952-1", "NF.1952-2", "NF.60-7"), "holds codes"),
    "photographers": (rows("image,photographer", "Ann", "Ann", "Bo"), "no column that looks"),
    "a column for each word": ("sea,boat\na.jpg,a.jpg\nb.jpg,\n", "holds links"),
}
"""With what the message says."""
