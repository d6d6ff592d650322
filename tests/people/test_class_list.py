import pytest

from arena.core.errors import ArenaError
from arena.people import class_list
from arena.people.class_list import read_class_file, read_class_list
from tests.projects import write


def students(text, column=None, teams=None):
    return list(read_class_list(text, column, teams).students.values())


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("red\nblue\n", None),
        ("Name\nred\n\nblue", None),
        ("# the class\nred\n#gone\nblue\n", None),
        ("sep=|\nid|username\n1|red\n2|blue\n", None),
        ("Mark\tE-mail\n1\tred@example.org\n2\tblue@example.org\n", None),
        ('x,Side\n"1,5",red\n2,blue\n', "side"),
        ("1,red\n2,blue\n", "2"),
        ("name,mark\nred,1\nblue,2\nTotal,3\n", None),
        ("name,mark\n,(points)\nred,1\nname,mark\nblue,2\n", None),
        ("Group,B\nTeacher,t@example.org\n\nName,Mark,Group\nred,1,B\nblue,2,B\n", None),
        ("Name,Role\nred,Student\ngrey,TA\nblue,Student\n", None),
        ("OrgDefinedId,Username,End-of-Line Indicator\n#1,#red,#\n#,#blue,#\n", None),
    ],
)
def test_class_lists(text, column):
    assert [each.short_name for each in students(text, column)] == ["red", "blue"]


@pytest.mark.parametrize(
    "headings",
    [
        "First name,Last name,Email",
        "VORNAME,NACHNAME,E-Mail-Adresse",
        "Prénom,Nom,Courriel",
        "Nombre,Apellido(s),Dirección de correo",
        "名,姓,电子邮件",
        "Enw cyntaf,Cyfenw,E-bost",
        "სახელი,გვარი,ელფოსტა",
        "",
    ],
)
@pytest.mark.parametrize("separator", ",;\t|")
def test_headings_in_any_language(headings, separator):
    text = f"Cards 101\n\n{headings}\nRed,Oak,r@example.edu\n,,\nBleu,Érable,b@example.edu\n".replace(",", separator)
    assert [(each.name, each.email) for each in students(text)] == [
        ("Red Oak", "r@example.edu"),
        ("Bleu Érable", "b@example.edu"),
    ]


def test_a_tutors_address_and_a_status_are_nobodys_own():
    rows = [f"Participant {number},Submitted,{number}@example.edu,tutor@example.edu" for number in range(3)]
    found = students("\n".join(["Identifier,Status,Post,Tutor", *rows]))[1]
    assert found.identifiers[:2] == (("email", "1@example.edu"), ("participant", "1")) and not found.first("name")


def test_everyone_in_a_canvas_gradebook_is_kept_with_every_cell():
    people = ["Łukasz Søren", "王伟", "王伟", "Zoe\u0308 O’Neil"]
    rows = ["Student,ID,Hearts (7)", ",,Manual Posting", "    Points Possible,,10"]
    rows += [f"{name},{number},x" for number, name in enumerate(people)] + ['"Student, Test",99,']
    found = read_class_list("\n".join(rows))
    assert [each.name for each in found.students.values()] == people and found.source.count("Canvas") == 3
    assert found.students[5].cells == (("Student", "王伟"), ("ID", "1"), ("Hearts (7)", "x"))


def test_teams_from_canvas_groups(tmp_path):
    groups = 'name,canvas_user_id,user_id,group_name\n"Oak, Red",2,1,Owls\n"Oak, Red",1,2,\n'
    write({"class.csv": 'Student,ID,SIS User ID\n"Oak, Red",1,2\n"Oak, Red",2,1\n', "groups.csv": groups}, tmp_path)
    found = read_class_file(tmp_path / "class.csv", None, str(tmp_path / "groups.csv"))
    assert [each.team for each in found.students.values()] == ["", "Owls"]
    (tmp_path / "groups.csv").write_text(f"{groups}Other One,3,3,Owls\n")
    with pytest.raises(ArenaError, match="line 4: cannot find Other One"):
        read_class_file(tmp_path / "class.csv", None, str(tmp_path / "groups.csv"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name\nred\nRED\n", "lines 2 and 3 both give"),
        ("name,email,section\nred,r@x.org,1\nred,r@x.org,2\n", "lines 2 and 3 both give"),
        ("name,mark\nred,1\n,2\n", "line 3: there is no name"),
        ("name,SID\nred,1.23E+11\n", "has rounded an id"),
        ("name\n?!\n", "gives no name"),
        ("1,red\n2,blue\n", "give --column a heading or number"),
        ('name\n"red\n', "check its quotes"),
        ("", "lists 0 names"),
        ("name" + "," * class_list.MOST_COLUMNS + "\nred", "more than 2,000 columns"),
        ("name" + "," * 1000 + "\nred" * 4000, "4,000,000 cells"),
    ],
    ids=range(10),
)
def test_a_class_list_is_never_misread(text, cause):
    with pytest.raises(ArenaError, match=cause):
        read_class_list(text)
