<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>urn:daymarch:{{ campaign.summary.name }}</id>
<title>The gazette of {{ campaign.summary.name }}</title>
<updated>{% if issues %}{{ issues[0].published }}{% else %}1970-01-01T00:00:00Z{% endif %}</updated>
<author><name>{{ campaign.summary.name }}</name></author>
<link rel="self" href="feed.atom"/>
<link href="../{{ campaign.summary.name }}"/>
{% for issue in issues %}<entry>
<id>urn:daymarch:{{ campaign.summary.name }}:{{ issue.turn }}</id>
<title>{% if issue.turn == campaign.opening_turn %}The start{% else %}Turn {{ issue.turn }}{% endif %}</title>
<updated>{{ issue.published }}</updated>
<link href="{{ issue.turn }}"/>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{% include "issue.html" %}</div></content>
</entry>
{% endfor %}</feed>
