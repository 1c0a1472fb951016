<?xml version="1.0"?>
<!DOCTYPE game [<!ENTITY sound "Deep Sound">]>
<game>
 <variableList>
  <variable name="West"><element name="Alder"/><element name="Birch"/></variable>
  <variable name="All"><element name="$West$"/><element name="Côte"/></variable>
  <variable name="Worth"><element name="1"/><element name="2"/><element name="3"/></variable>
 </variableList>
 <map>
  <territory name="Alder"/><territory name="Birch"/><territory name="Côte"/><territory name="St. Mary's"/>
  <territory name="&sound;" water="true"/><territory name="Eyot"/>
  <connection t1="Alder" t2="Birch"/><connection t1="Birch" t2="Côte"/><connection t1="Côte" t2="&sound;"/>
  <connection t1="&sound;" t2="St. Mary's"/><!-- Eyot borders nothing. -->
 </map>
 <playerList>
  <player name="North"/><player name="South"/><player name="FreeCities"/>
  <alliance player="North" alliance="League"/><alliance player="FreeCities" alliance="League"/>
 </playerList>
 <attachmentList>
  <attachment name="territoryAttachment" foreach="$All$:$Worth$^$West$" attachTo="@All@">
   <option name="production" value="@Worth@"/>
  </attachment>
  <attachment name="territoryAttachment" attachTo="Alder"><option name="capital" value="North"/></attachment>
  <attachment name="territoryAttachment" attachTo="Eyot"><option name="isImpassable" value="true"/></attachment>
  <attachment name="relationshipTypeAttachment" attachTo="Truce"><option name="archeType" value="neutral"/></attachment>
 </attachmentList>
 <initialize>
  <ownerInitialize>
   <territoryOwner territory="Alder" owner="North"/><territoryOwner territory="Côte" owner="South"/>
   <territoryOwner territory="St. Mary's" owner="FreeCities"/>
  </ownerInitialize>
  <unitInitialize><unitPlacement unitType="Fortress" territory="Birch"/></unitInitialize>
  <relationshipInitialize><relationship type="Truce" player1="North" player2="South"/></relationshipInitialize>
 </initialize>
</game>
